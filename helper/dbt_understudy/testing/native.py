"""A dbt `unit_tests:` entry as a case for the engine."""

import json
from typing import Any

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.tests import mock_of_input
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.tables import csv_text


def native_case(session: Session, test: Node) -> dict[str, Any]:
    subject = session.node(test.depends_on.nodes[0])
    overrides = test.overrides.to_dict() if test.overrides else {}
    return {
        "native": True,
        "model": subject.name,
        "package": subject.package_name,
        "version": subject.version,
        "description": (test.description or "").strip() or test.name,
        **{name: overrides.get(name) for name in ("vars", "env_vars", "macros")},
        "mocks": [mock_of_input(given.input) | _rows(given) for given in test.given],
        # dbt compares what an incremental model selects, not the table that results.
        "expectations": [{"macro": "expect_rows", "before_merge": True} | _rows(test.expect)],
    }


def _rows(fixture: Any) -> dict[str, Any]:
    if fixture.format == "sql":
        return {"sql": fixture.rows}
    if any(None in row for row in fixture.rows):
        raise UnderstudyError("A CSV row has more cells than its header. Quote cells with commas.")
    # dbt matches each row's keys to the columns in any case.
    names = {str(key).strip().lower(): str(key).strip() for row in fixture.rows for key in row}
    if not names:
        return {"rows": fixture.rows}
    rows = [{str(key).strip().lower(): v for key, v in row.items()} for row in fixture.rows]
    cells = [[_cell(row.get(name)) for name in names] for row in rows]
    if any("\r" in (cell or "") for row in cells for cell in row):
        return {"rows": [dict(zip(names.values(), row, strict=True)) for row in cells]}
    # The engine reads a table's text at once, but dicts only value by value.
    return {"block": csv_text(list(names.values()), cells)}


def _cell(value: Any) -> str | None:
    match value:
        case None | str():
            return value
        case bool() | list() | dict():
            return json.dumps(value, default=str)
        case _:
            return str(value)
