"""`--update`: new expected fixtures for the cases that fail."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dbt_understudy.dbt_api import Session
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.tables import csv_text
from dbt_understudy.testing.results import TestResult, Verdict
from dbt_understudy.testing.selection import is_ours, unit_tests


@dataclass(frozen=True)
class Update:
    files: dict[Path, str]
    #: Why each other failing case keeps its expectation.
    left: list[str]


def plan_update(session: Session, results: Sequence[TestResult]) -> Update:
    verdicts = [verdict for result in results for verdict in result.verdicts]
    by_fixture: dict[str | None, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        by_fixture[verdict["case"]["expectations"][0].get("fixture")].append(verdict)
    update = Update({}, [])
    for name, cases in by_fixture.items():
        failed = [verdict["title"] for verdict in cases if not verdict["passed"]]
        if not failed:
            continue
        try:
            if name is None:
                raise UnderstudyError("its expected rows are not in a fixture; edit the test")
            for user in _other_users(session, name, results):
                raise UnderstudyError(f"{user} uses {name} too; give each a fixture of its own")
            texts = {_fixture_text(session, verdict) for verdict in cases}
            if len(texts) > 1:
                raise UnderstudyError(f"the cases that expect {name} no longer give the same rows")
            update.files[_path(session, name)] = texts.pop()
        except UnderstudyError as reason:
            update.left.extend(f"{title}: {reason}" for title in failed)
    return update


def _other_users(session: Session, name: str, results: Sequence[TestResult]) -> Iterator[str]:
    """Whatever reads the fixture, other than as the expectation of a case that just ran."""
    ran = {result.unique_id: result for result in results if result.status != "error"}
    for test in filter(is_ours, unit_tests(session, everything=True)):
        if test.unique_id not in ran:
            if re.search(rf"""['"]{re.escape(name)}['"]""", test.raw_code):
                yield test.name
        elif any(
            mock.get("fixture") == name
            for verdict in ran[test.unique_id].verdicts
            for mock in verdict["case"]["mocks"]
        ):
            yield f"a mock in {test.name}"
    if name in (session.config.vars.to_dict().get("understudy_fixtures") or {}).values():
        yield "understudy_fixtures"


def _path(session: Session, name: str) -> Path:
    seed = session.macro("find_fixture", name)
    if seed.package_name != session.config.project_name:
        raise UnderstudyError(f"{name} belongs to the package {seed.package_name}")
    return session.root / str(seed.original_file_path)


def _fixture_text(session: Session, verdict: Verdict) -> str:
    """The subject's rows, in the columns of the old fixture and as near its order as they allow."""
    case = verdict["case"]
    if "sql" not in case:
        raise UnderstudyError("it compares a built model; edit its seed")
    given = session.macro("subject_rows", case)
    old = session.macro("fixture_outline", case["expectations"][0]["fixture"], verdict["columns"])
    places = [verdict["columns"].index(name) for name in old["names"]]
    rows = [[row[place] for place in places] for row in given["rows"]]
    if not rows:
        raise UnderstudyError("the model now gives no row; if that is right, use expect_no_rows")
    if any("\r" in (cell or "") for row in rows for cell in row):
        raise UnderstudyError("a value holds a carriage return, which needs rows=")
    old_order = {cell: place for place, cell in reversed(list(enumerate(old["first_cells"])))}
    rows.sort(key=lambda row: (old_order.get(row[0], len(old["first_cells"])), str(row)))
    return csv_text(old["names"], rows)
