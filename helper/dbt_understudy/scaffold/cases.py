"""A test case as scaffold holds it, and as the macro engine takes it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from dbt_understudy.dbt_api import Node
from dbt_understudy.scaffold.inputs import Input, Table
from dbt_understudy.tables import csv_text


@dataclass(frozen=True)
class Case:
    node: Node
    description: str
    mocks: dict[Input, Table]
    #: By input, the types of columns that the SQL names but whose values it never reads.
    unread: dict[Input, dict[str, str]]
    now: datetime | None
    #: What the model holds before the run.
    held: Table | None = None
    expected: Table = field(default_factory=lambda: Table({}))

    def reading(self, inputs: list[Input]) -> Case:
        return replace(self, mocks={each: self.mocks[each] for each in inputs})


def address(node: Node, project: str) -> dict[str, Any]:
    """The arguments, beside its name, that tell a node from others of that name."""
    found = {"version": getattr(node, "version", None)}
    found["package"] = None if node.package_name == project else node.package_name
    return {key: value for key, value in found.items() if value is not None}


def mock_of(node: Node, project: str) -> tuple[str, dict[str, str], dict[str, Any]]:
    """The macro that mocks a node, with its positional and its named arguments."""
    if node.resource_type == "source":
        return "mock_source", {"source_name": node.source_name, "table_name": node.name}, {}
    return "mock_ref", {"name": node.name}, address(node, project)


def snapshot_columns(node: Node) -> dict[str, str]:
    """dbt's names for a snapshot's own columns, each with the snapshot's, in lower case."""
    renamed = node.config.snapshot_meta_column_names.to_dict()
    return {name: (own or name).lower() for name, own in renamed.items()}


def fits_csv(table: Table) -> bool:
    """A carriage return in a CSV cell is read back as a line feed."""
    return not any("\r" in cell for row in table.rows for cell in row if cell)


def as_dicts(table: Table) -> list[dict[str, str | None]]:
    return [dict(zip(table.types, row, strict=True)) for row in table.rows]


def for_engine(case: Case, project: str) -> dict[str, Any]:
    mocks = []
    for each, table in case.mocks.items():
        macro, names, named = mock_of(each.node, project)
        types = table.types | case.unread[each]
        mocks.append({"macro": macro, **names, **named, "types": types, **_rows(table)})
    if case.held:
        mocks.append({"macro": "mock_this", "types": case.held.types, **_rows(case.held)})
    expectations = [{"macro": "expect_rows", **_rows(case.expected)}] if case.expected.rows else []
    return {
        "model": case.node.name,
        "description": case.description,
        **address(case.node, project),
        "now": case.now and str(case.now),
        "mocks": mocks,
        "expectations": expectations,
    }


def _rows(table: Table) -> dict[str, Any]:
    if fits_csv(table):
        return {"block": csv_text(list(table.types), table.rows)}
    return {"rows": as_dicts(table)}
