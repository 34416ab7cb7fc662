"""A model's SQL as one flat list of selects, with every column tied to its source."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count

import sqlglot
from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.annotate_types import annotate_types
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers
from sqlglot.optimizer.pushdown_projections import pushdown_projections
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope
from sqlglot.schema import MappingSchema

from dbt_understudy.scaffold.inputs import Input, NoTest

_CLOCKS = {
    exp.CurrentDate: "date",
    exp.CurrentTimestamp: "timestamptz",
    exp.CurrentDatetime: "datetime",
    exp.Localtimestamp: "timestamp",
}
# The table functions that make rows from their arguments alone; any other reads something.
_GENERATORS = {"generate_series", "range", "unnest", "generator", "flatten", "explode", "json_each"}
_QUALIFIED_TABLE = re.compile(
    r"""\bdistinct\s+from\b|\b(?:extract|substring|trim)\s*\([^()]*?\bfrom\b"""
    r"""|\b(?:from|join)\s+((?:(?:\w+|"[^"]*"|`[^`]*`)\.)+(?:\w+|"[^"]*"|`[^`]*`))""",
    re.IGNORECASE,
)


class Unreadable(Exception):
    """sqlglot cannot follow this SQL. The message holds none of it."""


@dataclass(frozen=True)
class Query:
    """`parts` holds each CTE, derived table and branch of a union, after those that it reads.

    The last is the model's result. A part reads only other parts and `inputs`, by these names.
    """

    dialect: Dialect
    inputs: dict[str, Input]
    parts: dict[str, exp.Query]
    #: The lower-case name of every column that the SQL spells, read or not.
    named: frozenset[str]


def read_query(
    models: dict[str, str], inputs: list[Input], dialect: Dialect, now: datetime | None
) -> Query:
    """`models` maps relation to SQL, parents first: the subject, after the models between."""
    tables = {f"understudy_input_{n}": each for n, each in enumerate(inputs)}
    try:
        names = {_address(each.relation, dialect): name for name, each in tables.items()}
        trees = {}
        for number, (relation, sql) in enumerate(models.items()):
            name = names[_address(relation, dialect)] = f"understudy_model_{number}"
            trees[name] = _parse(sql, names, dialect)
        tree = exp.select("*").from_(name)
        for name, model in trees.items():
            tree = tree.with_(exp.to_identifier(name, quoted=True), as_=model, copy=False)
        for table in tree.args["from_"].find_all(exp.Table):
            table.this.set("quoted", True)
        named = frozenset(each.name.lower() for each in tree.find_all(exp.Identifier))
        if now:
            _freeze(tree, now)
        return Query(dialect, tables, _flatten(_resolve(tree, tables, dialect)), named)
    except (SqlglotError, RecursionError) as error:
        raise Unreadable("sqlglot cannot read its SQL") from error


def check_tables(sql: str, relations: Iterable[str], dialect: Dialect) -> None:
    """Refuse SQL that reads a table other than these, as far as even broken SQL shows it."""
    names = {_address(relation, dialect): "mocked" for relation in relations}
    try:
        _parse(sql, names, dialect)
    except Unreadable, SqlglotError, RecursionError:
        for found in _QUALIFIED_TABLE.findall(re.sub(r"--.*|/\*[\s\S]*?\*/|'[^']*'", "", sql)):
            address = tuple(re.sub(r'["`]', "", found).lower().split("."))
            if found and address not in names and not _is_catalog(address):
                raise _hard_coded(address) from None


def sources_of(select: exp.Expr) -> list[exp.Expr]:
    """What a select reads, in the order of its `from` and `join`s."""
    clauses = [select.args.get("from_"), *(select.args.get("joins") or [])]
    return [clause.this for clause in clauses if clause]


def branches_of(query: exp.Expr) -> Iterator[exp.Expr]:
    """The selects that a union, or another set operation, combines."""
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        yield from branches_of(query.this)
        yield from branches_of(query.expression)
    else:
        yield query


def type_of(name: str, dialect: Dialect) -> exp.DataType:
    with suppress(SqlglotError):
        return exp.DataType.build(name, dialect=dialect)
    return exp.DataType.build("unknown")


def _address(table: str | exp.Table, dialect: Dialect) -> tuple[str, ...]:
    parsed = exp.to_table(table, dialect=dialect) if isinstance(table, str) else table
    return tuple(part.name.lower() for part in parsed.parts)


def _parse(sql: str, names: dict[tuple[str, ...], str], dialect: Dialect) -> exp.Query:
    tree = sqlglot.parse_one(sql, read=dialect).unnest()
    if not isinstance(tree, exp.Query):
        raise Unreadable("it is not a plain select")
    if tree.find(exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Into):
        raise NoTest("its SQL writes to a table")
    tree = normalize_identifiers(tree, dialect=dialect)
    for column in tree.find_all(exp.Column):
        if column.db and tuple(part.name.lower() for part in column.parts[:-1]) in names:
            column.set("db", None)
            column.set("catalog", None)
    for node in tree.walk():
        node.comments = None
    ctes = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    aliases = ctes | {each.name.lower() for each in tree.find_all(exp.TableAlias)}
    for table in list(tree.find_all(exp.Table)):
        if isinstance(table.this, exp.Func):
            function = table.this.sql(dialect).partition("(")[0].lower()
            if function not in _GENERATORS and not function.startswith(
                ("json", "regexp", "string")
            ):
                raise NoTest(f"it reads {function}(...), which no mock reaches")
            continue
        address = _address(table, dialect)
        if address in names:
            if not table.alias:
                table.set("alias", exp.TableAlias(this=table.this))
            table.set("this", exp.to_identifier(names[address], quoted=True))
            table.set("db", None)
            table.set("catalog", None)
        elif _is_catalog(address):
            raise Unreadable("it reads the warehouse's catalog")
        elif address and address[0] not in (aliases if len(address) > 1 else ctes):
            raise _hard_coded(address)
    return tree


def _is_catalog(address: tuple[str, ...]) -> bool:
    return any(part == "information_schema" or part.startswith("pg_") for part in address)


def _hard_coded(address: tuple[str, ...]) -> NoTest:
    table = ".".join(address)
    return NoTest(
        f"it reads the hard-coded table {table}, which no mock reaches; use ref or source"
    )


def _freeze(tree: exp.Expr, now: datetime) -> None:
    for node in list(tree.find_all(exp.Func)):
        kind = _CLOCKS.get(type(node))
        if isinstance(node, exp.Anonymous) and node.name.lower() in ("now", "getdate"):
            kind = "timestamptz"
        if kind:
            text = str(now.date() if kind == "date" else now)
            frozen = node.replace(exp.cast(exp.Literal.string(text), kind))
            frozen.meta["clock"] = "current_date" if kind == "date" else "current_timestamp"


def _resolve(tree: exp.Select, inputs: dict[str, Input], dialect: Dialect) -> exp.Expr:
    types: dict[str, object] = {
        name: {key: type_of(column.type, dialect) for key, column in each.columns.items()}
        for name, each in inputs.items()
    }
    schema = MappingSchema(types, dialect=dialect, normalize=False)
    tree = qualify(tree, dialect=dialect, schema=schema, validate_qualify_columns=False)
    if tree.find(exp.Columns, exp.Pivot) or any(
        s.is_star
        for s in tree.find_all(exp.Select)
        if not isinstance(s.parent, exp.Exists) and _has_table(s)
    ):
        raise Unreadable("its columns are chosen by a pattern or a pivot")
    tree = pushdown_projections(tree)
    return annotate_types(tree, schema=schema, dialect=dialect)


def _has_table(select: exp.Select) -> bool:
    return any(isinstance(s, exp.Table) and s.name for s in sources_of(select))


def _flatten(tree: exp.Expr) -> dict[str, exp.Query]:
    scopes = traverse_scope(tree)
    numbers = count()
    parts: dict[str, exp.Query] = {}

    def table(name: str, alias: str) -> exp.Table:
        return exp.table_(name, alias=exp.to_identifier(alias, quoted=True), quoted=True)

    def hoist(wrapped: exp.Expr, name: str | None = None) -> str:
        query = wrapped.unnest()
        assert isinstance(query, exp.Query)
        if isinstance(query, exp.SetOperation):
            for branch in list(branches_of(query)):
                assert isinstance(branch, exp.Query)
                columns = [exp.column(each, "branch", quoted=True) for each in branch.named_selects]
                stand_in = branch.replace(exp.Select(expressions=columns))
                stand_in.from_(table(hoist(branch), "branch"), copy=False)
        name = name or f"understudy_part_{next(numbers)}"
        parts[name] = query
        return name

    if any(clause.recursive for clause in tree.find_all(exp.With)):
        raise Unreadable("it is recursive")
    names = {
        id(scope): f"understudy_part_{next(numbers)}"
        for scope in scopes
        if scope.is_cte or (scope.is_derived_table and not _looks_outward(scope))
    }
    for scope in scopes:
        for node, source in scope.selected_sources.values():
            if isinstance(node, exp.Table) and id(source) in names:
                node.set("this", exp.to_identifier(names[id(source)], quoted=True))
    for scope in scopes:
        query = scope.expression
        query.set("with_", None)
        if id(scope) in names:
            if not isinstance(query, exp.Query):
                raise Unreadable("a CTE of it is not a select")
            if scope.is_derived_table:
                wrapper = query.parent
                while wrapper and not wrapper.alias:
                    wrapper = wrapper.parent
                assert wrapper
                wrapper.replace(table(names[id(scope)], wrapper.alias))
            hoist(query.pop(), names[id(scope)])
    hoist(tree)
    return _needed(parts)


def _looks_outward(scope: Scope) -> bool:
    """Whether a derived table reads columns of the query around it, and so cannot move."""
    inner = {each.name for each in scope.expression.find_all(exp.TableAlias)}
    return any(c.table and c.table not in inner for c in scope.expression.find_all(exp.Column))


def _needed(parts: dict[str, exp.Query]) -> dict[str, exp.Query]:
    wanted = {next(reversed(parts))}
    for name, part in reversed(parts.items()):
        if name in wanted:
            wanted.update(table.name for table in part.find_all(exp.Table))
    return {name: part for name, part in parts.items() if name in wanted}
