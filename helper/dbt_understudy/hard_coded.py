"""Finds the tables that SQL names outright, in place of `ref` or `source`."""

import re

import sqlglot
from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import SqlglotError

_NOT_CODE = re.compile(r"--.*|/\*[\s\S]*?\*/|'[^']*'")
_QUALIFIED_TABLE = re.compile(
    r'(?:extract|trim|substring)\s*\([^()]*|distinct\s+from|\b(?:from|join)\s+([\w"`]+(?:\.[\w"`]+)+)',
    re.IGNORECASE,
)


def sql_dialect(adapter_type: str) -> Dialect:
    return Dialect.get_or_raise(adapter_type if Dialect.get(adapter_type) else None)


def hard_coded_tables(sql: str, adapter_type: str) -> set[str]:
    """In SQL that the engine rendered, where every input's name starts with `understudy_`."""
    try:
        tree = sqlglot.parse_one(sql, read=sql_dialect(adapter_type))
    except SqlglotError, RecursionError:
        found = _QUALIFIED_TABLE.findall(_NOT_CODE.sub("", sql))
        return {re.sub('["`]', "", name) for name in found if name}
    local = {alias.name.lower() for alias in tree.find_all(exp.TableAlias)}
    ctes = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    tables = set()
    for table in tree.find_all(exp.Table):
        parts = [part.name for part in table.parts]
        if isinstance(table.this, exp.Func):
            if table.this.sql().lower().startswith("read_"):
                tables.add(table.this.sql())
        elif parts and not parts[-1].startswith("understudy_"):
            is_own = parts[0].lower() in (local - {table.alias.lower()} if table.db else ctes)
            tables |= set() if is_own else {".".join(parts)}
    return tables
