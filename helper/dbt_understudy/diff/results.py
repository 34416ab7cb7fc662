"""What a diff found. Old is production's table; new is the one that the change built."""

from dataclasses import dataclass, field
from typing import Literal

from dbt_understudy.dbt_api.relations import Location

type Mark = Literal["-", "+", "~"]
type Cells = tuple[str | None, ...]
type Status = Literal["identical", "different", "new", "error"]

#: Whether a node's own code changed, only that of a node above it, or neither.
type Cause = Literal["changed", "inherited", "unchanged"]


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    kind: str


@dataclass(frozen=True)
class Columns:
    old: tuple[Column, ...] = ()
    new: tuple[Column, ...] = ()
    added: tuple[Column, ...] = ()
    removed: tuple[Column, ...] = ()
    retyped: tuple[tuple[Column, Column], ...] = ()


@dataclass(frozen=True)
class Sample:
    """A row that was removed, added or changed. A changed one also holds what it `was`."""

    mark: Mark
    cells: Cells
    was: Cells | None = None
    copies: int = 1


@dataclass(frozen=True)
class Rows:
    old: int = 0
    new: int = 0
    added: int = 0
    removed: int = 0
    changed: int = 0
    #: For each compared column outside the key, the rows in which it changed.
    changes: dict[str, int] = field(default_factory=dict)
    #: How many keys occur more than once, in the old table and in the new.
    duplicate_keys: tuple[int, int] = (0, 0)

    @property
    def unchanged(self) -> int:
        return self.old - self.removed - self.changed


@dataclass(frozen=True)
class ModelDiff:
    unique_id: str
    name: str
    path: str
    old: Location | None
    new: Location
    cause: Cause | None = None
    where: str | None = None
    key: tuple[str, ...] = ()
    #: The columns whose values were compared, the key first: the header of `samples`.
    compared: tuple[str, ...] = ()
    columns: Columns = Columns()
    rows: Rows = field(default_factory=Rows)
    samples: tuple[Sample, ...] = ()
    #: Keys that the project declares, but whose columns are not in both tables.
    unusable_keys: tuple[tuple[str, ...], ...] = ()
    is_new: bool = False
    error: str | None = None

    @property
    def status(self) -> Status:
        if self.error:
            return "error"
        if self.is_new:
            return "new"
        columns, rows = self.columns, self.rows
        same_columns = not (columns.added or columns.removed or columns.retyped)
        same_rows = not (rows.added or rows.removed or rows.changed)
        return "identical" if same_columns and same_rows else "different"


def exit_status(diffs: list[ModelDiff]) -> int:
    statuses = {diff.status for diff in diffs}
    return 2 if "error" in statuses else 1 if statuses - {"identical"} else 0
