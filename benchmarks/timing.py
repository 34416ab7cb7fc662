"""Whole-process timing, and the table that every benchmark prints."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

_ENV = {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
# A process's peak memory starts at its parent's, so a small process starts the measured one.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stderr=subprocess.STDOUT).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak, status, file=sys.stderr)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_megabytes: float
    output: str


def program(name: str) -> str:
    """A command of the environment that runs the benchmark."""
    return str(Path(sys.executable).with_name(name))


def timed(command: Sequence[str | Path], cwd: Path, exit_code: int = 0) -> Timing:
    """Run a command to its end. Any other exit code is an error: a failed run times nothing."""
    done = subprocess.run(
        [sys.executable, "-c", _MEASURE, *command],
        cwd=cwd,
        env=os.environ | _ENV,
        capture_output=True,
        text=True,
    )
    seconds, peak_kilobytes, status = done.stderr.split()
    if int(status) != exit_code:
        raise RuntimeError(f"{command} did not exit with {exit_code}:\n{done.stdout[-3000:]}")
    return Timing(float(seconds), int(peak_kilobytes) / 1024, done.stdout)


def side_by_side(sides: Mapping[str, Callable[[], float]], rounds: int = 3) -> dict[str, float]:
    """Each side's median seconds. The sides take turns, so a busy machine slows all alike."""
    turns = [{name: side() for name, side in sides.items()} for _ in range(rounds)]
    return {name: statistics.median(turn[name] for turn in turns) for name in sides}


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
