"""Visits each single value of a cell, inside JSON, arrays, structs and maps too."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from sqlglot import exp

from dbt_understudy.scaffold.inputs import Field

_T = exp.DataType
_KINDS = {
    "integer": _T.INTEGER_TYPES,
    "decimal": _T.REAL_TYPES,
    "time": {_T.Type.TIME, _T.Type.TIMETZ},
    "date": _T.TEMPORAL_TYPES,
    "boolean": {_T.Type.BOOLEAN},
    "interval": {_T.Type.INTERVAL},
    "binary": {_T.Type.BINARY, _T.Type.VARBINARY, _T.Type.BLOB},
    "inet": {_T.Type.INET},
}


@dataclass(frozen=True)
class Place:
    """Where a value stands: its column, the fields or keys above it, and its kind.

    The kind is one of `column_type`'s, `inet`, or `key` for the key of an object or a map.
    """

    field: Field
    kind: str
    path: tuple[str, ...] = ()
    #: Whether it lies in JSON, where no type says what it is.
    untyped: bool = False


type Visit = Callable[[str, Place], str]


class _Number(str):
    """A number of a JSON text, with every digit."""


def visit_cell(cell: str, place: Place, declared: exp.DataType, visit: Visit) -> str:
    """The cell, with what `visit` makes of each value in it."""
    if place.kind in ("json", "nested") or (
        place.kind in ("text", "other") and re.match(r"\s*[\[{]", cell)
    ):
        try:
            data = json.loads(cell, parse_int=_Number, parse_float=_Number, parse_constant=_Number)
            typed = place.kind == "nested"
            return _walk(
                data, replace(place, untyped=not typed), declared if typed else None, visit
            )
        except ValueError, RecursionError:
            return visit(cell, replace(place, kind="text"))
    return visit(cell, place)


def kind_of(declared: exp.DataType | None) -> str | None:
    found = (kind for kind, types in _KINDS.items() if declared and declared.this in types)
    return next(found, None)


def _walk(data: Any, place: Place, declared: exp.DataType | None, visit: Visit) -> str:
    match data:
        case None:
            return "null"
        case list():
            is_array = declared and declared.is_type(*_T.ARRAY_TYPES) and declared.expressions
            item = declared.expressions[0] if declared and is_array else declared
            return f"[{', '.join(_walk(each, place, item, visit) for each in data)}]"
        case dict():
            entries = (_entry(key, value, place, declared, visit) for key, value in data.items())
            return f"{{{', '.join(entries)}}}"
        case bool():
            return visit(json.dumps(data), replace(place, kind="boolean"))
        case _Number():
            is_whole = re.fullmatch(r"-?\d+", data)
            kind = kind_of(declared) or ("integer" if is_whole else "decimal")
            return visit(data, replace(place, kind=kind))
    inner = replace(place, kind=kind_of(declared) or "text")
    return json.dumps(visit_cell(data, inner, _T.build("unknown"), visit), ensure_ascii=False)


def _entry(key: str, value: Any, place: Place, declared: exp.DataType | None, visit: Visit) -> str:
    parts = declared.expressions if declared else []
    fields = {each.name: each.args.get("kind") for each in parts if isinstance(each, exp.ColumnDef)}
    if key in fields or (place.field.column.kind == "other" and not place.path):
        shown, inner = key, fields.get(key)  # A field of a struct or a composite: no data.
    elif len(parts) == 2:
        shown, inner = visit(key, replace(place, kind=kind_of(parts[0]) or "key")), parts[1]
    else:
        shown, inner = visit(key, replace(place, kind="key")), None
    below = replace(place, path=(*place.path, key), untyped=inner is None)
    return f"{json.dumps(shown, ensure_ascii=False)}: {_walk(value, below, inner, visit)}"
