"""What the unit tests leave unchecked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dbt_understudy.dbt_api import Session
from dbt_understudy.hard_coded import hard_coded_tables
from dbt_understudy.testing.results import TestResult, Verdict
from dbt_understudy.testing.selection import unit_tests


@dataclass(frozen=True)
class Coverage:
    models: int
    untested: list[str]
    uncompared_columns: dict[str, list[str]]
    hard_coded_tables: dict[str, list[str]]


def measure_coverage(session: Session, results: Sequence[TestResult]) -> Coverage:
    """For the project's own models and snapshots: those selected, and those that were tested."""
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in (verdict for result in results for verdict in result.verdicts):
        verdicts[verdict["subject"]].append(verdict)
    with_test = {
        parent for test in unit_tests(session, everything=True) for parent in test.depends_on.nodes
    }
    selected = session.selected("model", "snapshot")
    ids = {node.unique_id for node in selected if node.package_name == session.config.project_name}
    ids |= verdicts.keys() & session.manifest.nodes.keys()
    names = {unique_id: unique_id.split(".", 2)[2] for unique_id in sorted(ids)}
    columns = {name: _uncompared(verdicts[each]) for each, name in names.items()}
    tables = {name: _tables(session, verdicts[each]) for each, name in names.items()}
    return Coverage(
        models=len(names),
        untested=[
            name for each, name in names.items() if not (verdicts[each] or each in with_test)
        ],
        uncompared_columns={name: found for name, found in columns.items() if found},
        hard_coded_tables={name: found for name, found in tables.items() if found},
    )


def _uncompared(verdicts: list[Verdict]) -> list[str]:
    whole = [verdict for verdict in verdicts if not verdict["case"].get("cte")]
    compared = {name for v in whole if v["expected_rows"] for name in v["compared"]}
    columns = dict.fromkeys(name for verdict in whole for name in verdict["columns"])
    if verdicts and not whole:
        return ["all (only its CTEs are tested)"]
    return [name for name in columns if name not in compared]


def _tables(session: Session, verdicts: list[Verdict]) -> list[str]:
    queries = {query["sql"] for verdict in verdicts for query in verdict["queries"]}
    dialect = session.adapter.type()
    return sorted({table for sql in queries for table in hard_coded_tables(sql, dialect)})


def coverage_text(coverage: Coverage) -> str:
    tested = coverage.models - len(coverage.untested)
    lines = [f"{tested} of {coverage.models} models have a unit test."]
    sections = {
        "No unit test": coverage.untested,
        "Columns that no test compares": _listed(coverage.uncompared_columns),
        "Hard-coded tables, which no mock reaches": _listed(coverage.hard_coded_tables),
    }
    for heading, entries in sections.items():
        if entries:
            lines += [f"\n{heading}:", *(f"  {entry}" for entry in entries)]
    return "\n".join(lines)


def _listed(by_model: dict[str, list[str]]) -> list[str]:
    return [f"{model}: {', '.join(names)}" for model, names in by_model.items()]
