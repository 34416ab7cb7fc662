"""One run of the tests, or a run after every save, as the command prints them."""

import json
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import click

from dbt_understudy.dbt_api import Node, Session, open_session
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.files import write_all
from dbt_understudy.options import DbtOptions
from dbt_understudy.testing import summary
from dbt_understudy.testing.junit import write_junit
from dbt_understudy.testing.results import TestResult
from dbt_understudy.testing.runner import run_tests
from dbt_understudy.testing.selection import unit_tests
from dbt_understudy.testing.update import plan_update


@dataclass(frozen=True)
class Output:
    colors: bool
    as_json: bool
    junit: Path | None
    coverage: bool

    @property
    def flag(self) -> str:
        return "--use-colors" if self.colors else "--no-use-colors"

    def say(self, text: str) -> None:
        """With `--json`, stdout holds nothing else."""
        click.echo(text, color=self.colors, err=self.as_json)


def run_once(options: DbtOptions, output: Output, update: bool) -> bool:
    """Whether every selected test is green."""
    start = time.perf_counter()
    with open_session(options, output.flag) as session:
        tests = unit_tests(session)
        if not tests and not (output.coverage and not options.select):
            raise UnderstudyError(_NOTHING)
        results = _run(session, tests, output)
        if update and _update(session, results, output):
            again = [session.node(each.unique_id) for each in results if each.status != "pass"]
            output.say("After the update:")
            rerun = {result.unique_id: result for result in _run(session, again, output)}
            results = [rerun.get(result.unique_id, result) for result in results]
        _conclude(session, results, output, start)
    if not tests:
        raise UnderstudyError(_NOTHING)
    return not any(result.is_red for result in results)


_NOTHING = (
    "No unit test is selected. Check --select and --exclude, and that the target is not in"
    " understudy_skip_targets. `understudy scaffold` writes tests."
)


def keep_watching(options: DbtOptions, output: Output) -> None:
    """Runs until interrupted. Each run opens a session of its own, so none is held while idle."""
    from dbt_understudy.testing.watch import Tracker, saves

    tracker = Tracker()
    with open_session(options, output.flag) as session:
        if not unit_tests(session):
            raise UnderstudyError(_NOTHING)
        root, config = session.root, session.config
    for _ in saves(root, [root / config.target_path, root / config.log_path]):
        start = time.perf_counter()
        try:
            with open_session(options, output.flag) as session:
                stale = tracker.stale(session, unit_tests(session))
                results = _run(session, stale, output)
                latest = tracker.record(results)
                if results:
                    _conclude(session, results, output, start)
                if red := [each.name for each in latest if each.is_red and each not in results]:
                    output.say(click.style(f"Still red: {', '.join(red)}", fg="red"))
                elif not results:
                    output.say("No test is affected.")
        except UnderstudyError as error:
            click.echo(f"Error: {error}", err=True)
        click.echo("Watching for changes. Ctrl-C stops.", err=True)


def _run(session: Session, tests: list[Node], output: Output) -> list[TestResult]:
    results = []
    for result in run_tests(session, tests):
        results.append(result)
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", err=True, nl=False)
        if result.status != "pass":
            output.say(summary.result_text(result))
        if sys.stderr.isatty() and len(results) < len(tests):
            click.echo(f"{len(results)} of {len(tests)}", err=True, nl=False)
    return results


def _update(session: Session, results: list[TestResult], output: Output) -> bool:
    update = plan_update(session, results)
    for reason in update.left:
        output.say(f"Not updated: {reason}.")
    accepted = {}
    for path, text in update.files.items():
        name = path.relative_to(session.root)
        if not _on_terminal() or click.confirm(f"Rewrite {name} with these rows?", err=True):
            accepted[path] = text
    write_all(accepted)
    for path in accepted:
        output.say(f"Updated {path.relative_to(session.root)}")
    return bool(accepted)


def _on_terminal() -> bool:
    return sys.stdin.isatty()


def _conclude(session: Session, results: list[TestResult], output: Output, start: float) -> None:
    document = summary.as_json(results) if output.as_json else {}
    if output.coverage:
        # Imported here, as sqlglot takes a while to load.
        from dbt_understudy.testing.coverage import coverage_text, measure_coverage

        coverage = measure_coverage(session, results)
        document["coverage"] = asdict(coverage)
        output.say(coverage_text(coverage) + "\n")
    if output.junit:
        write_junit(output.junit, {"unit tests": results})
    if results:
        output.say(summary.totals_text(results, time.perf_counter() - start))
    if output.as_json:
        click.echo(json.dumps(document))
