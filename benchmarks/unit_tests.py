"""Times unit tests against dbt's own and SQLMesh's: `python -m benchmarks.unit_tests --help`."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks import workloads
from benchmarks.chart import bar_chart
from benchmarks.latency import delayed
from benchmarks.timing import markdown_table, program, side_by_side, timed
from harness import Project, warehouses

NATIVE, SQLMESH = "dbt's unit tests", "SQLMesh"
DBT, HELPER, ON_YAML = "dbt test", "understudy test", "understudy test on dbt's YAML"
ROWS = ("300", "3000", "one", "wide", "chain", "parse", "watch", "latency")

type Row = tuple[str, dict[str, float]]


@dataclass
class Bench:
    """Makes each tool's project for a workload, on one engine."""

    engine: str
    stack: ExitStack
    rounds: int
    port: int = 0

    def folder(self) -> Path:
        return Path(self.stack.enter_context(tempfile.TemporaryDirectory()))

    def projects(self, workload: workloads.Workload, native: bool = True) -> tuple[Any, Any]:
        """Ours and the native one, on one database with the parents built, both parsed once."""
        root = self.folder()
        warehouse = warehouses.Postgres(self.port) if self.port else warehouses.DuckDB(root)
        files = workloads.understudy_files(workload)
        ours = Project(root, warehouse, files, dbt_utils="DBT_UTILS_PATH" in os.environ)
        timed([program("dbt"), "run", "--select", "path:models/parents"], ours.root)
        if not native:
            return ours, None
        theirs = Project(self.folder(), warehouse, workloads.native_files(workload), package=False)
        timed([program("dbt"), "parse"], theirs.root)
        return ours, theirs

    def compare(
        self, workload: workloads.Workload, rounds: int, delay: float = 0
    ) -> dict[str, float]:
        ours, theirs = self.projects(workload)
        if delay:
            port = self.stack.enter_context(delayed(self.port, delay))
            for project in (ours, theirs):
                profiles = project.read("profiles.yml").replace(str(self.port), str(port))
                project.write({"profiles.yml": profiles})
                timed([program("dbt"), "parse"], project.root)
        count, native_count = len(workload.tests), len(workload.native_tests or workload.tests)
        sides = {
            NATIVE: _side(theirs.root, native_count, program("dbt"), "test"),
            DBT: _side(ours.root, count, program("dbt"), "test", "--select", "tag:unit_testing"),
            HELPER: _side(ours.root, count, program("understudy"), "test"),
            ON_YAML: _side(theirs.root, native_count, program("understudy"), "test"),
        }
        if (sqlmesh := os.environ.get("SQLMESH")) and self.engine == "duckdb":
            peer = Project(
                self.folder(), ours.warehouse, workloads.sqlmesh_files(workload), package=False
            )
            peer.write({"dbt_project.yml": None})
            timed([sqlmesh, "info", "--skip-connection"], peer.root)
            sides[SQLMESH] = _side(peer.root, native_count, sqlmesh, "test")
        # Like dbt's partial parse, the helper's compiled templates are there from an earlier run.
        cold = [f"{sides[side]():.1f} s" for side in (HELPER, ON_YAML) if not delay]
        click.echo(f"The helper's first runs on {self.engine}: {', '.join(cold)}", err=True)
        return side_by_side(sides, rounds)

    def rows(self, wanted: tuple[str, ...]) -> Iterator[Row]:
        makers: dict[str, tuple[str, Callable[[], dict[str, float]]]] = {
            "300": ("300 tests", partial(self.compare, workloads.suite(100), self.rounds)),
            "3000": ("3,000 tests", self.ten_times),
            "one": ("one test", partial(self.compare, workloads.suite(1, 1), self.rounds)),
            "wide": ("1,000 rows by 40 columns", partial(self.compare, workloads.wide(), 1)),
            "chain": (
                "a chain of 30 models",
                partial(self.compare, workloads.chain(), self.rounds),
            ),
            "parse": ("cold `dbt parse`, 300 tests", self.cold_parse),
            "watch": ("a saved model, `--watch`", self.watch),
            "latency": (
                "30 tests, 50 ms away",
                partial(self.compare, workloads.suite(10), 1, 0.05),
            ),
        }
        for name in wanted:
            if name != "latency" or self.port:
                yield makers[name][0], makers[name][1]()

    def ten_times(self) -> dict[str, float]:
        ours, _ = self.projects(workloads.suite(1000), native=False)
        runs = {
            DBT: timed([program("dbt"), "test", "--select", "tag:unit_testing"], ours.root),
            HELPER: timed([program("understudy"), "test"], ours.root),
        }
        for name, run in runs.items():
            _check(run.output, 3000)
            click.echo(
                f"3,000 tests on {self.engine}, {name}: {run.peak_megabytes:.0f} MB", err=True
            )
        return {name: run.seconds for name, run in runs.items()}

    def cold_parse(self) -> dict[str, float]:
        def parse(project: Any) -> float:
            return timed([program("dbt"), "parse", "--no-partial-parse"], project.root).seconds

        ours, theirs = self.projects(workloads.suite(100))
        return side_by_side(
            {NATIVE: partial(parse, theirs), DBT: partial(parse, ours)}, self.rounds
        )

    def watch(self) -> dict[str, float]:
        """From saving one model of the 300-test project to the verdict of its three tests."""
        ours, theirs = self.projects(workloads.suite(100))

        def save(project: Any) -> None:
            project.write({"models/model_7.sql": project.read("models/model_7.sql") + "-- saved\n"})

        def rerun(project: Any) -> float:
            save(project)
            return _side(project.root, 3, program("dbt"), "test", "--select", "model_7")()

        sides = {NATIVE: partial(rerun, theirs), DBT: partial(rerun, ours)}
        seconds = side_by_side(sides, self.rounds)
        command = [program("understudy"), "test", "--watch"]
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=ours.root, text=True, **pipes) as watcher:
            assert watcher.stdout
            _check(watcher.stdout.readline(), 300)
            waits = []
            for _ in range(5):
                time.sleep(1)
                start = time.perf_counter()
                save(ours)
                _check(watcher.stdout.readline(), 3)
                waits.append(time.perf_counter() - start)
            watcher.terminate()
        return seconds | {HELPER: statistics.median(waits)}


def _check(output: str, tests: int) -> None:
    if not re.search(rf"PASS={tests}\b|\b{tests} passed|Successfully Ran `{tests}` Test", output):
        raise RuntimeError(f"Expected {tests} tests to pass:\n{output[-2000:]}")


def _side(root: Path, tests: int, *command: str) -> Callable[[], float]:
    def run() -> float:
        timing = timed(command, root)
        _check(timing.output, tests)
        return timing.seconds

    return run


def _cell(side: str, seconds: dict[str, float]) -> str:
    if side not in seconds:
        return ""
    has_ratio = NATIVE in seconds and side != NATIVE
    ratio = f" ({seconds[NATIVE] / seconds[side]:.1f}x)" if has_ratio else ""
    return f"{seconds[side]:.{2 if seconds[side] < 1 else 1}f} s{ratio}"


@click.command()
@click.option("--engine", "engines", multiple=True, type=click.Choice(["duckdb", "postgres"]))
@click.option("--only", multiple=True, type=click.Choice(ROWS), help="Time just these rows.")
@click.option("--rounds", default=3, help="The median of this many runs is reported.")
@click.option("--chart", type=click.Path(path_type=Path), help="Draw 300 tests on DuckDB here.")
def main(engines: tuple[str, ...], only: tuple[str, ...], rounds: int, chart: Path | None) -> None:
    """Print a Markdown table. SQLMESH may name its command, and DBT_UTILS_PATH a checkout."""
    sides = (NATIVE, SQLMESH, DBT, HELPER, ON_YAML)
    click.echo(markdown_table(["Workload", "Engine", *sides], []))
    for engine in engines or ("duckdb", "postgres"):
        with ExitStack() as stack:
            port = stack.enter_context(warehouses.postgres_server()) if engine == "postgres" else 0
            for label, seconds in Bench(engine, stack, rounds, port).rows(only or ROWS):
                cells = [label, engine, *(_cell(side, seconds) for side in sides)]
                click.echo(f"| {' | '.join(cells)} |")
                if chart and (label, engine) == ("300 tests", "duckdb"):
                    bars = {side: seconds[side] for side in sides if side in seconds}
                    title = "300 unit tests on DuckDB, whole process"
                    chart.write_text(bar_chart(title, bars, {DBT, HELPER, ON_YAML}))


if __name__ == "__main__":
    main()
