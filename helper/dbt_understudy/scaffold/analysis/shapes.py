"""What a select does to its rows as a whole: groups, window partitions and joins."""

from collections.abc import Iterator

from sqlglot import exp

from dbt_understudy.scaffold.analysis.branches import Branch, conjuncts
from dbt_understudy.scaffold.analysis.query import sources_of

_AROUND_A_CALL = (exp.Filter, exp.IgnoreNulls, exp.RespectNulls, exp.WithinGroup)


def own_nodes[E: exp.Expr](value: exp.Expr, kind: type[E]) -> Iterator[E]:
    """`find_all`, short of subqueries."""
    for node in value.walk(prune=lambda node: node is not value and isinstance(node, exp.Query)):
        if isinstance(node, kind):
            yield node


def aggregates(value: exp.Expr) -> Iterator[exp.AggFunc]:
    """The aggregates of a `group by`: not those with an `over`."""
    for call in own_nodes(value, exp.AggFunc):
        node: exp.Expr = call
        while isinstance(node.parent, _AROUND_A_CALL):
            node = node.parent
        if not (isinstance(node.parent, exp.Window) and node.arg_key == "this"):
            yield call


def needs_groups(value: exp.Expr) -> bool:
    """Whether the value exists only once rows are grouped or windows are computed."""
    return any(aggregates(value)) or any(own_nodes(value, exp.Window))


def group_keys(select: exp.Select) -> list[exp.Expr] | None:
    """Spell out the select's `group by`, or its `distinct` as one. None if it keeps every row."""
    group, distinct = select.args.get("group"), select.args.get("distinct")
    values = [each.unalias() for each in select.expressions]
    if not group and any(aggregates(select)):
        return []
    if group and group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
        return []
    if group and not group.args.get("all"):
        keys = group.expressions
    elif group:
        keys = [value for value in values if not needs_groups(value)]
    elif distinct and not distinct.args.get("on") and not needs_groups(select):
        keys = values
        select.set("distinct", None)
    else:
        return None
    keys = [key.copy() for key in keys if key.find(exp.Column)]
    select.set("group", exp.Group(expressions=keys) if keys else None)
    return keys


def partitions(select: exp.Select) -> list[list[exp.Expr]]:
    """The keys of each window and of `distinct on`, the coarsest first."""
    found = [window.args.get("partition_by") or [] for window in own_nodes(select, exp.Window)]
    if (distinct := select.args.get("distinct")) and (on := distinct.args.get("on")):
        aliased = {each.alias: each.unalias() for each in select.expressions}
        keys = on.expressions or [on.unnest()]
        found.append([key if key.text("table") else aliased.get(key.name, key) for key in keys])
    usable = [[k for k in keys if k.find(exp.Column) and not needs_groups(k)] for keys in found]
    return sorted({tuple(keys): keys for keys in usable if keys}.values(), key=len)


def of_groups(select: exp.Select, keys: list[exp.Expr]) -> Iterator[Branch]:
    """A group of one row cannot tell one aggregate from another."""
    several = exp.Count(this=exp.Star()) > 1
    yield Branch((several,), "group by {}: several rows", exp.Tuple(expressions=_copies(keys)))
    for call in aggregates(select):
        if isinstance(call, exp.Sum | exp.Avg | exp.Min | exp.Max) and not call.find(exp.Distinct):
            least, most = exp.Min(this=call.this.copy()), exp.Max(this=call.this.copy())
            conditions: list[exp.Expr] = [least.neq(most)]
            if isinstance(call, exp.Sum):
                conditions.append(call.neq(most))
            yield Branch(tuple(conditions), "{}: of different values", call, optional=True)


def of_partition(keys: list[exp.Expr]) -> Iterator[Branch]:
    size = exp.Window(this=exp.Count(this=exp.Star()), partition_by=_copies(keys))
    subject = exp.Tuple(expressions=_copies(keys))
    yield Branch((size > 1,), "partition by {}: several rows", subject)
    yield Branch((size > 2,), "partition by {}: three rows", subject, optional=True)


def aliases_in(value: exp.Expr) -> set[str]:
    return {column.table for column in value.find_all(exp.Column)}


def join_keys(join: exp.Join) -> tuple[dict[exp.Expr, exp.Expr], list[exp.Expr]]:
    """A join's equalities, each with its joined side, and the rest of its conditions."""
    joined, equalities, rest = {join.this.alias}, {}, []
    for condition in conjuncts(join.args.get("on")):
        sides = [condition.this, condition.expression] if isinstance(condition, exp.EQ) else []
        own = [side for side in sides if aliases_in(side) == joined]
        other = [side for side in sides if aliases_in(side) and not aliases_in(side) & joined]
        if own and other:
            equalities[condition] = own[0]
        else:
            rest.append(condition)
    return equalities, rest


def is_plain(join: exp.Join) -> bool:
    """An inner or outer join with a condition: not cross, semi, anti, as-of or lateral."""
    return bool(join.args.get("on")) and not join.method and join.kind in ("", "INNER", "OUTER")


def subqueries(select: exp.Select) -> Iterator[exp.Select]:
    """Each select inside an expression, as a query of its own: without its ties to the outside."""
    for found in own_nodes(select, exp.Select):
        if found is select or not sources_of(found):
            continue
        inner = found.copy()
        own = {alias.name for alias in inner.find_all(exp.TableAlias)}
        where = inner.args.get("where")
        kept = [each for each in conjuncts(where and where.this) if aliases_in(each) <= own]
        inner.set("where", exp.Where(this=exp.and_(*kept)) if kept else None)
        if inner.is_star or not all(aliases_in(each) <= own for each in inner.expressions):
            inner.set("expressions", [exp.Literal.number(1).as_("one")])
        if aliases_in(inner) <= own:
            yield inner


def _copies(values: list[exp.Expr]) -> list[exp.Expr]:
    return [value.copy() for value in values]
