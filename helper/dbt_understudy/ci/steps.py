"""The steps of a run, each shown as it goes and kept in the report."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import click

from dbt_understudy.ci.branch import lies_under
from dbt_understudy.ci.plan import SKIP_TAG, Plan
from dbt_understudy.ci.report import BUILD, DATA_TESTS, UNIT_TESTS, Report
from dbt_understudy.ci.request import Request
from dbt_understudy.ci.schemas import Schema, find_schemas
from dbt_understudy.ci.summary import tally
from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.building import Outcome, run_nodes, stop_deferring
from dbt_understudy.dbt_api.relations import drop_schemas
from dbt_understudy.diff.compare import Differ
from dbt_understudy.diff.models import tables
from dbt_understudy.diff.production import Production
from dbt_understudy.diff.reports.files import write_files
from dbt_understudy.diff.reports.markdown import code
from dbt_understudy.diff.reports.samples import samples_table
from dbt_understudy.diff.reports.terminal import as_text
from dbt_understudy.diff.reports.wording import counted, headline
from dbt_understudy.diff.settings import Settings
from dbt_understudy.options import DbtOptions
from dbt_understudy.testing.results import Status, TestResult
from dbt_understudy.testing.runner import run_tests
from dbt_understudy.testing.selection import unit_tests

_STATUSES: dict[str, Status] = {
    "success": "pass",
    "pass": "pass",
    "no-op": "pass",
    "warn": "warn",
    "fail": "fail",
}
_COLORS = {"pass": "green", "warn": "yellow", "fail": "red", "error": "red"}


class Steps:
    def __init__(
        self, request: Request, session: Session, options: DbtOptions, report: Report
    ) -> None:
        self._request, self._session, self._options, self._report = (
            request,
            session,
            options,
            report,
        )
        shard, shards = request.shard
        self._builds = shard == 1
        every = sorted(unit_tests(session, everything=True), key=lambda test: test.unique_id)
        self._unit_tests = every[shard - 1 :: shards]

    def preview(self, plan: Plan) -> None:
        self._say(f"Would run {counted(len(self._unit_tests), 'unit test')}.")
        if not self._builds:
            return
        for schema in self._leftovers(plan):
            self._say(f"Would drop {schema}, left by an earlier run.")
        for node in plan.written:
            self._say(f"Would build {node.resource_type} {node.name} in {node.schema}.")
        self._say(f"Would run {counted(len(plan.tests), 'data test')}.")
        self._note_unbuilt(plan)

    def run(self, plan: Plan, production: Production) -> None:
        if self._builds:
            drop_schemas(self._session, self._leftovers(plan))
        with self._step(UNIT_TESTS):
            for result in run_tests(self._session, self._unit_tests):
                self._record(UNIT_TESTS, result)
        if self._report.failures(UNIT_TESTS):
            self.note("A unit test failed, so nothing was built.")
        elif not self._builds:
            self.note("The first shard does the build, the data tests and the diff.")
        else:
            self._note_unbuilt(plan)
            built = self._build(plan)
            self._test(plan, built)
            if self._request.diff and tables(built):
                self._diff(tables(built), production)

    def note(self, text: str) -> None:
        self._report.notes.append(text)
        self._say(text)

    def _leftovers(self, plan: Plan) -> list[Schema]:
        """Only under this target's name: another project may build the same branch here."""
        schema = self._session.config.credentials.schema
        return find_schemas(self._session, plan.written, lambda it: lies_under(it, schema))

    def _note_unbuilt(self, plan: Plan) -> None:
        if plan.skipped:
            self.note(f"Tagged {code(SKIP_TAG)}, and not built: {_names(plan.skipped)}.")
        elif not plan.build:
            chosen = self._request.options.select or self._request.options.selector
            self.note(
                f"{'No model is selected' if chosen else 'No model changed'}: nothing to build."
            )

    def _build(self, plan: Plan) -> list[Node]:
        """The nodes that were built."""
        stop_deferring(self._session, plan.build)
        self._run_nodes(BUILD, "build", plan.build)
        statuses = {it.unique_id: it.status for it in self._report.steps.get(BUILD, [])}
        real = [node for node in plan.build if not node.is_ephemeral_model]
        if held := [node for node in real if node.unique_id not in statuses]:
            self.note(f"Not built, because of an error above them: {_names(held)}.")
        return [node for node in real if statuses.get(node.unique_id) == "pass"]

    def _test(self, plan: Plan, built: list[Node]) -> None:
        missing = {it.unique_id for it in plan.build if not it.is_ephemeral_model}
        missing -= {it.unique_id for it in built}
        tests = [test for test in plan.tests if missing.isdisjoint(test.depends_on.nodes)]
        self._run_nodes(DATA_TESTS, "test", tests)
        if left := len(plan.tests) - len(tests):
            self.note(f"Not run, because a model was not built: {counted(left, 'data test')}.")

    def _diff(self, nodes: list[Node], production: Production) -> None:
        request, session, report = self._request, self._session, self._report
        self._say(click.style("Data diff", bold=True))
        settings = Settings(precision=request.precision)
        differ = Differ(
            session, production, settings if request.samples else replace(settings, samples=0)
        )
        for diff in differ.compare(nodes):
            report.diffs.append(diff)
            table = samples_table(session, diff, colors=request.colors)
            self._say(textwrap.indent(as_text(diff, table), "  "))
            if report.samples is not None:
                report.samples[diff.unique_id] = samples_table(session, diff)
        self._say(f"  {headline(report.diffs)}")
        page = request.output / "diff.html"
        write_files(
            session, report.diffs, differ.causes, markdown=None, html=page, samples=request.samples
        )

    def _run_nodes(self, step: str, command: str, nodes: list[Node]) -> None:
        def record(outcome: Outcome) -> None:
            node, status = outcome.node, _STATUSES.get(outcome.status, "error")
            if outcome.status != "skipped":
                text = "" if status == "pass" else outcome.message
                about = (node.unique_id, node.name, node.original_file_path)
                self._record(step, TestResult(*about, status, text, outcome.seconds))

        if nodes:
            with self._step(step):
                run_nodes(self._session, self._options, command, nodes, record)

    @contextmanager
    def _step(self, step: str) -> Iterator[None]:
        where = f" in {self._session.config.credentials.schema}" if step == BUILD else ""
        self._say(click.style(step, bold=True) + where)
        results = self._report.steps[step] = []
        yield
        self._say(f"  {tally(results)}\n")

    def _record(self, step: str, result: TestResult) -> None:
        self._report.steps[step].append(result)
        line = f"  {click.style(result.status.ljust(5), fg=_COLORS[result.status])} {result.name}"
        if result.status != "pass":
            line += f"\n{textwrap.indent(result.report, ' ' * 8)}"
        self._say(line)

    def _say(self, text: str) -> None:
        click.echo(text, color=self._request.colors)


def _names(nodes: list[Node], most: int = 20) -> str:
    more = f" and {len(nodes) - most} more" if len(nodes) > most else ""
    return ", ".join(code(node.name) for node in nodes[:most]) + more
