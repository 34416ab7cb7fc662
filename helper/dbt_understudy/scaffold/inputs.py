"""The values that the stages of scaffolding hand to each other."""

from dataclasses import dataclass, field
from typing import NamedTuple

from dbt_understudy.dbt_api import Node
from dbt_understudy.errors import UnderstudyError

type Cell = str | None

TEMPORAL = ("date", "timestamp", "timestamptz")
NUMERIC = ("integer", "decimal", "float")


class NoTest(UnderstudyError):
    """The model gets no test, for a reason that lies in the model or its data."""


@dataclass(frozen=True)
class Settings:
    """The options of `understudy scaffold` that are not dbt's."""

    source_target: str | None = None
    rows: int = 20
    where: tuple[tuple[str, str], ...] = ()
    through: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()
    force: bool = False
    dry_run: bool = False
    fixture_target: bool = False


@dataclass(frozen=True)
class Column:
    """`sql` names the column and `cell` reads it as text. `kind` is that of `column_type`."""

    name: str
    type: str
    kind: str
    length: int | None
    sql: str
    cell: str


@dataclass(frozen=True, eq=False)
class Input:
    """A node that a test mocks. Its columns are keyed by their name as sqlglot normalises it."""

    node: Node
    relation: str
    columns: dict[str, Column]
    unique: tuple[str, ...]

    @property
    def label(self) -> str:
        return label_of(self.node)


class Field(NamedTuple):
    """One column of one input."""

    input: Input
    name: str

    @property
    def column(self) -> Column:
        return self.input.columns[self.name]


class Key(NamedTuple):
    """The columns by which an input is joined."""

    input: Input
    names: tuple[str, ...]


class Link(NamedTuple):
    """Two keys that hold the same values. With `required`, every `one` must find its `other`."""

    one: Key
    other: Key
    required: bool = False


@dataclass
class Table:
    """Rows as text, with the type of each column."""

    types: dict[str, str]
    rows: list[list[Cell]] = field(default_factory=list)

    def only(self, names: list[str]) -> Table:
        places = [list(self.types).index(name) for name in names]
        rows = [[row[place] for place in places] for row in self.rows]
        return Table({name: self.types[name] for name in names}, rows)


def label_of(node: Node) -> str:
    """A node's name as a user types it."""
    if node.resource_type == "source":
        return f"{node.source_name}.{node.name}"
    version = getattr(node, "version", None)
    return str(node.name if version is None else f"{node.name}.v{version}")


def names_node(name: str, node: Node) -> bool:
    return name.lower() in (label_of(node).lower(), node.name.lower())
