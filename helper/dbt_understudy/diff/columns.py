"""The columns of both tables, paired by name, and how to compare each pair's values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from dbt_understudy.dbt_api import Session
from dbt_understudy.diff.results import Column, Columns

type Side = Literal["old", "new"]

#: Stands for the value in a `Type`'s pieces of SQL.
_VALUE = "understudy_value"

#: Kinds on which `=` never calls different values equal. Text is not one: it has collations.
_NATIVE = frozenset(
    {
        "integer",
        "decimal",
        "float",
        "boolean",
        "date",
        "time",
        "timestamp",
        "timestamptz",
        "uuid",
        "binary",
    }
)

#: Where a column was retyped from the first kind to the second or back, both count as the second.
_WIDER = frozenset(
    {
        ("integer", "float"),
        ("decimal", "float"),
        ("date", "timestamp"),
        ("date", "timestamptz"),
        ("timestamp", "timestamptz"),
    }
)


@dataclass(frozen=True)
class Type:
    """What the macro `diff_types` gives."""

    name: str
    kind: str
    digits: int | None
    single: bool
    text: str
    rounded: str
    raw: str | None


@dataclass(frozen=True)
class Field:
    """A column of one table, as the SQL that selects it."""

    name: str
    sql: str
    type: Type

    @property
    def column(self) -> Column:
        return Column(self.name, self.type.name, self.type.kind)


@dataclass(frozen=True)
class Pair:
    """A column that both tables have. Its methods take and give SQL."""

    old: Field
    new: Field
    precision: int | None

    @property
    def name(self) -> str:
        return self.new.name

    def field(self, side: Side) -> Field:
        return self.old if side == "old" else self.new

    @cached_property
    def native(self) -> bool:
        """Whether values that the warehouse calls equal are equal."""
        old, new = self.old.type, self.new.type
        if old.kind == new.kind == "decimal" and old.digits and new.digits:
            # A type that holds both must exist.
            return old.name == new.name or old.digits + new.digits <= 38
        return old.kind in _NATIVE and (old.name == new.name or old.kind == new.kind == "integer")

    def text(self, side: Side, value: str) -> str:
        return self.field(side).type.rounded.replace(_VALUE, value)

    def as_key(self, side: Side, *, nullable: bool) -> str:
        """A key is never rounded. Postgres has no full join in which NULL equals NULL."""
        field = self.field(side)
        text = field.type.text.replace(_VALUE, field.sql)
        if nullable:
            return f"coalesce('=' || ({text}), 'null')"
        return field.sql if self.native else text

    def differs(self, old: str, new: str) -> str:
        """Text is slow to make, so a cheaper test goes first wherever there is one."""
        type_ = self.old.type
        as_text = f"({self.text('old', old)}) is distinct from ({self.text('new', new)})"
        if self.native and type_.kind == "float":
            return self._floats_differ(old, new, as_text)
        if self.native and type_.text == type_.rounded:
            return f"{old} is distinct from {new}"
        if not self.native:
            if not type_.raw or type_ != self.new.type:
                return as_text
            old, new = type_.raw.replace(_VALUE, old), type_.raw.replace(_VALUE, new)
        return f"case when ({old}) is distinct from ({new}) then {as_text} else false end"

    def _floats_differ(self, old: str, new: str, as_text: str) -> str:
        """Text decides only near the last digit that counts.

        Among millions of sums, some that differ by noise alone round to either side of their
        twelfth digit. Those are equal. The range keeps the arithmetic from overflowing.
        """
        gap = f"abs({old} - {new})"
        far = f"abs({old}) * {'1e-6' if self.old.type.single else '1e-10'}"
        if self.precision is not None:
            far += f" + 2e{-self.precision}"
        return (
            f"case when {old} = {new} then false when abs({old}) between 1e-20 and 1e20 then"
            f" case when {gap} > {far} then true when {gap} < abs({old}) * 1e-13 then false"
            f" else {as_text} end else {as_text} end"
        )


class Describer:
    """Reads relations' columns, and asks the macros about each type once."""

    def __init__(self, session: Session, precision: int | None) -> None:
        self._session, self._precision = session, precision
        self._types: dict[str, Type] = {}
        self.dialect = session.macro("dialect")

    def fields(self, relation: str) -> list[Field]:
        columns = self._session.macro("diff_columns", relation)
        self._learn({column["type"] for column in columns})
        return [Field(it["name"], it["quoted"], self._types[it["type"]]) for it in columns]

    def _learn(self, names: set[str]) -> None:
        if unknown := list(names.difference(self._types.copy())):
            found = self._session.macro("diff_types", unknown, _VALUE, self._precision)
            self._types |= {name: Type(**type_) for name, type_ in found.items()}

    def pair(self, old: list[Field], new: list[Field]) -> tuple[Columns, list[Pair]]:
        """How the columns changed, and those that both tables have."""
        fold = str if self.dialect["folds_to"] else str.lower
        old_by_name = {fold(field.name): field for field in old}
        new_names = {fold(field.name) for field in new}
        both = [(old_by_name[fold(it.name)], it) for it in new if fold(it.name) in old_by_name]
        columns = Columns(
            old=tuple(field.column for field in old),
            new=tuple(field.column for field in new),
            added=tuple(it.column for it in new if fold(it.name) not in old_by_name),
            removed=tuple(it.column for it in old if fold(it.name) not in new_names),
            retyped=tuple((a.column, b.column) for a, b in both if a.type.name != b.type.name),
        )
        return columns, [
            Pair(self._widen(a, b), self._widen(b, a), self._precision) for a, b in both
        ]

    def _widen(self, field: Field, other: Field) -> Field:
        if (field.type.kind, other.type.kind) not in _WIDER:
            return field
        name = self.dialect["double" if other.type.kind == "float" else other.type.kind]
        self._learn({name})
        return Field(field.name, f"cast({field.sql} as {name})", self._types[name])
