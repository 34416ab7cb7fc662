"""`understudy ci` from start to end, in one dbt session."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from dbt_understudy.ci.base import Base
from dbt_understudy.ci.branch import VARIABLE
from dbt_understudy.ci.guard import check_isolated
from dbt_understudy.ci.plan import DEFAULT_SELECTION, make_plan, place_nodes
from dbt_understudy.ci.report import Report
from dbt_understudy.ci.request import Request
from dbt_understudy.ci.schemas import find_schemas
from dbt_understudy.ci.steps import Steps
from dbt_understudy.ci.summary import write_reports
from dbt_understudy.dbt_api import Session, open_session
from dbt_understudy.dbt_api.building import renamed_schema
from dbt_understudy.dbt_api.relations import drop_schemas
from dbt_understudy.dbt_api.state import defer_to, load_state
from dbt_understudy.diff.production import Production
from dbt_understudy.diff.reports.markdown import code
from dbt_understudy.diff.reports.wording import counted
from dbt_understudy.options import DbtOptions


@contextmanager
def open_branch(request: Request) -> Iterator[tuple[Session, DbtOptions]]:
    """A session in the branch's schema, with a target folder of its own, and its options."""
    given, branch, (shard, _) = request.options, request.branch, request.shard
    # Only the first shard builds. The others must not see its tables half-made.
    suffix = f"_shard{shard}" if shard > 1 else ""
    options = replace(
        given,
        state=None,
        defer=False,
        select=given.select or (() if given.selector else (DEFAULT_SELECTION,)),
        target_path=(given.target_path or Path("target")) / f"{branch.prefix}dbt{suffix}",
    )
    with (
        renamed_schema(lambda schema: branch.schema(schema + suffix), {VARIABLE: branch.name}),
        open_session(options) as session,
    ):
        yield session, options


def clean_up(request: Request) -> None:
    with open_branch(request) as (session, _):
        nodes = [*session.manifest.nodes.values(), *session.manifest.functions.values()]
        schemas = find_schemas(session, nodes, request.branch.owns)
        for schema in schemas:
            if not request.dry_run:
                drop_schemas(session, [schema])
            click.echo(f"{'Would drop' if request.dry_run else 'Dropped'} {schema}")
    if not schemas:
        click.echo(f"The branch {request.branch.name} has no schema to drop.")


def run(request: Request, base: Base | Path) -> int:
    """The exit status. The reports are written even after an error, with the results so far."""
    report = Report(
        request.branch.name, request.fail_on_diff, samples={} if request.samples else None
    )
    try:
        _run(request, base, report)
    finally:
        if not request.dry_run:
            write_reports(report, request.output)
    if not request.dry_run:
        click.echo(f"\n{report.branch} {report.verdict}. The reports are in {request.output}.")
    return report.exit_status


def _run(request: Request, base: Base | Path, report: Report) -> None:
    with open_branch(request) as (session, options):
        production = load_state(session, base if isinstance(base, Path) else base.manifest())
        place_nodes(session, request.branch, production)
        defer_to(session, production)
        plan = make_plan(session)
        check_isolated(session, plan)
        steps = Steps(request, session, options, report)
        if isinstance(base, Base) and base.ahead:
            steps.note(
                f"The branch lacks {counted(base.ahead, 'commit')} of {code(base.ref)}, whose"
                " changes show here in reverse. Merge or rebase to see only its own."
            )
        if request.dry_run:
            steps.preview(plan)
        else:
            steps.run(plan, Production(production))
    report.finished = True
