"""Spells cells so that `dbt seed` can load them too, as it does under the unit-test target.

Nested values travel as JSON. Postgres cannot cast that, nor can DuckDB to a map: each has its own
spelling, which the macros read as well.
"""

import json
from typing import Any

from sqlglot import Dialect, exp

from dbt_understudy.scaffold.analysis.query import type_of
from dbt_understudy.scaffold.inputs import Cell, Table


def loadable(table: Table, adapter_type: str) -> Table:
    spell = {"postgres": _for_postgres, "duckdb": _for_duckdb}.get(adapter_type)
    if spell is None:
        return table
    types = list(table.types.values())
    return Table(table.types, [list(map(spell, row, types, strict=True)) for row in table.rows])


def _for_duckdb(cell: Cell, type_name: str) -> Cell:
    if not cell or "MAP(" not in type_name.upper():
        return cell
    data = json.loads(cell, parse_float=str, parse_int=str, parse_constant=str)
    return _duckdb_literal(data, type_of(type_name, Dialect.get_or_raise("duckdb")))


def _duckdb_literal(data: Any, declared: exp.Expr) -> str:
    parts = declared.expressions
    match data:
        case None:
            return "NULL"
        case list() if parts:
            return f"[{', '.join(_duckdb_literal(item, parts[0]) for item in data)}]"
        case dict() if parts:
            fields = {each.name: each.args.get("kind") for each in parts}
            sign = "=" if declared.this == exp.DataType.Type.MAP else ": "
            entries = (
                _duckdb_literal(key, parts[0])
                + sign
                + _duckdb_literal(value, fields.get(key) or parts[-1])
                for key, value in data.items()
            )
            return f"{{{', '.join(entries)}}}"
    text = data if isinstance(data, str) else json.dumps(data)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _for_postgres(cell: Cell, type_name: str) -> Cell:
    is_array = type_name.endswith("[]")
    # A composite's type has a name of the user's; text and JSON must stay as they are.
    is_composite = not type_name.startswith(("json", "text", "varchar", "bpchar", "char", "hstore"))
    if not cell or not (cell[0] == "[" if is_array else is_composite and cell.startswith('{"')):
        return cell
    if type_name.startswith("json"):
        return _postgres_literal(
            [None if item is None else json.dumps(item) for item in json.loads(cell)]
        )
    return _postgres_literal(json.loads(cell, parse_float=str, parse_int=str))


def _postgres_literal(data: Any) -> str:
    def quoted(value: Any) -> str:
        return '"' + _postgres_literal(value).replace("\\", "\\\\").replace('"', '\\"') + '"'

    match data:
        case list():
            items = (
                "NULL"
                if item is None
                else _postgres_literal(item)
                if isinstance(item, list)
                else quoted(item)
                for item in data
            )
            return f"{{{','.join(items)}}}"
        case dict():
            return f"({','.join('' if item is None else quoted(item) for item in data.values())})"
        case bool():
            return json.dumps(data)
    return str(data)
