"""`understudy scaffold`: first all that reads production, then all that runs the models."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace

from dbt_understudy.dbt_api import Node, Session, open_session
from dbt_understudy.dbt_api.failures import as_understudy_error
from dbt_understudy.dbt_api.production import (
    default_target,
    follow_state,
    has_package,
    vet_statements,
)
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.options import DbtOptions
from dbt_understudy.scaffold.cases import Case
from dbt_understudy.scaffold.coverage import coverage_of
from dbt_understudy.scaffold.drafts import Draft, draft
from dbt_understudy.scaffold.facts import Facts
from dbt_understudy.scaffold.fixture_target import write_fixture_target
from dbt_understudy.scaffold.inputs import Settings, Table, label_of
from dbt_understudy.scaffold.names import check_names
from dbt_understudy.scaffold.outcome import Outcome, Status, guarded, real_columns
from dbt_understudy.scaffold.recording import record
from dbt_understudy.scaffold.second_run import held_by_incremental, held_by_snapshot
from dbt_understudy.scaffold.warehouse import Warehouse
from dbt_understudy.scaffold.writing import Layout, test_files

type Say = Callable[[str], None]


def scaffold(
    options: DbtOptions, settings: Settings, show: Say, progress: Say
) -> Iterator[Outcome]:
    """Yields each model's outcome as it is settled. `show` gets the queries of a dry run."""
    with ExitStack() as stack:
        source = replace(options, target=settings.source_target or options.target)
        session = stack.enter_context(open_session(source))
        if not (has_package(session) or settings.dry_run):
            # dbt could parse none of the project with a test that calls the missing macros.
            raise UnderstudyError(
                "The package is not installed. Run `understudy init` and `dbt deps`."
            )
        target = options.target or default_target(session)
        layout, nodes = Layout.of(session), session.selected("model", "snapshot")
        if not nodes:
            raise UnderstudyError(
                "The selection holds no model or snapshot. `dbt ls` shows what it holds."
            )
        if options.state:
            with as_understudy_error():
                follow_state(session)
        packages = {layout.project, *(node.package_name for node in nodes)}
        variables = [session.config.cli_vars, session.config.vars.to_dict()]
        facts = Facts(session.manifest, variables, packages)
        warehouse = Warehouse(session, facts, target, show if settings.dry_run else None)

        def prepare(node: Node) -> Draft | Outcome:
            test = layout.test(node)
            if test.exists() and not settings.force:
                return Outcome(
                    label_of(node), Status.EXISTS, f"{layout.shown(test)}; --force replaces it"
                )
            progress(f"Sampling for {label_of(node)}")
            if settings.dry_run:
                show(f"-- {label_of(node)}")
            return guarded(node, lambda: draft(warehouse, node, settings))

        drafts = []
        with vet_statements(session, warehouse.vet):
            check_names(warehouse, nodes, settings)
            if settings.fixture_target:
                yield from write_fixture_target(warehouse, layout, nodes, settings)
                return
            for each in (map if settings.dry_run else session.each)(prepare, nodes):
                if isinstance(each, Outcome):
                    yield each
                else:
                    drafts.append(each)
        if settings.dry_run or not drafts:
            return

        if session.config.target_name != target:
            stack.close()
            session = stack.enter_context(open_session(replace(options, target=target)))

        def finish(each: Draft) -> Outcome:
            progress(f"Running {label_of(each.subject.node)}")
            return guarded(
                each.subject.node, lambda: _finish(session, layout, facts, each, settings)
            )

        yield from session.each(finish, drafts)


def _finish(
    session: Session, layout: Layout, facts: Facts, draft: Draft, settings: Settings
) -> Outcome:
    node, notes = draft.subject.node, list(draft.subject.notes)
    first, result = record(session, draft.case.reading(draft.subject.first_inputs))
    cases = [first]
    try:
        if second := _second_run(draft, result):
            cases.append(record(session, second)[0])
    except UnderstudyError as error:
        notes.append(f"No second run: {error}")
    if unsteady := [
        name for name in result.types if any(name not in c.expected.types for c in cases)
    ]:
        notes.append(
            f"Not compared, as they differ between runs or with input order: {', '.join(unsteady)}."
        )
    if first.now:
        notes.append(f"The clock is frozen at {first.now}.")
    coverage = coverage_of(session, first, draft.sample, draft.chosen, facts)
    if draft.sample.plan and not coverage:
        notes.append("Its branches could not be counted on the fixtures.")

    remarks = [
        f"Real values: {real_columns(draft.real)}.",
        *(note.splitlines()[0] for note in notes),
    ]
    layout.write(test_files(layout, cases, remarks), layout.folder(node), force=settings.force)
    rows = {each.label: len(table.rows) for each, table in first.mocks.items()}
    rows["expected"] = len(first.expected.rows)
    for case in cases[1:]:
        rows |= {
            "before a second run": len(case.held.rows if case.held else []),
            "after it": len(case.expected.rows),
        }
    path = layout.shown(layout.test(node))
    return Outcome(label_of(node), Status.WRITTEN, path, rows, coverage, draft.real, notes)


def _second_run(draft: Draft, result: Table) -> Case | None:
    subject = draft.subject
    if subject.second_inputs is None:
        return None
    if subject.node.resource_type == "snapshot":
        held = held_by_snapshot(subject.node, result)
    else:
        held = held_by_incremental(subject.node, result, subject.incremental_words)
    case = draft.case.reading(subject.second_inputs)
    return replace(case, description="a second run, as scaffolded", held=held)
