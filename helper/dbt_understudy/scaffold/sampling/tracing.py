"""Rewrites a model's selects into a `Plan`: see there for ids, weights and masks."""

from collections.abc import Iterable

from sqlglot import exp

from dbt_understudy.scaffold.analysis import shapes
from dbt_understudy.scaffold.analysis.branches import (
    Branch,
    conjuncts,
    is_null,
    not_null,
    not_true,
    of_filter,
    of_value,
)
from dbt_understudy.scaffold.analysis.query import Query, sources_of
from dbt_understudy.scaffold.inputs import Input
from dbt_understudy.scaffold.sampling.plan import (
    ID,
    WEIGHT,
    Hash,
    Plan,
    Take,
    mask_column,
    words_of,
)
from dbt_understudy.scaffold.sampling.rows import Rows
from dbt_understudy.scaffold.sampling.side_steps import add_drop_step, add_pair_steps
from dbt_understudy.scaffold.sampling.tracer import Flow, Tracer, aliased


def trace(query: Query, reads: dict[Input, list[str]], row_hash: Hash, *, optional: bool) -> Plan:
    """`optional` says whether to seek boundaries, NULLs and the like too."""
    tracer = Tracer(Plan(query.dialect), row_hash, optional)
    for name, each in query.inputs.items():
        tracer.input(name, each, reads[each])
    for name, part in query.parts.items():
        if isinstance(part, exp.Select):
            tracer.flows[name], tracer.plan.parts[name] = _select(tracer, part.copy())
        else:
            tracer.set_operation(name, part.copy())
    tracer.result(name)
    return tracer.plan


def _select(tracer: Tracer, select: exp.Select) -> tuple[Flow, str]:
    """The select's flow, and its SQL with the id, weight and mask added."""
    rows = Rows(tracer, select)
    for inner in shapes.subqueries(select):
        _subquery(tracer, inner)

    branches = list(_row_branches(rows))
    grouped = rows.keys is not None
    early = add_drop_step(rows) | tracer.register(
        b for b in branches if not (grouped and any(map(shapes.needs_groups, b.conditions)))
    )
    late = tracer.register(
        b for b in branches if grouped and any(map(shapes.needs_groups, b.conditions))
    )
    filters = tracer.register(
        branch
        for clause in ("having", "qualify")
        if (found := select.args.get(clause))
        for branch in of_filter(conjuncts(found.this), (), clause)
    )
    shared = rows.partitions[0] if rows.partitions else rows.keys
    if shared is None and len(rows.sources) == 1:
        (row_id,), (source,) = rows.ids.values(), rows.sources.values()
        origin = source.origin
        if early:
            rows.step(select, row_id, early)
    else:
        row_id = tracer.hash(rows.ids.values() if shared is None else shared)
        origin = (rows.step(select, row_id, early, Take.ONE if shared is None else Take.GROUP),)
    if tracer.optional:
        add_pair_steps(rows)

    flow = Flow(origin, rows.inherited | early | late | filters, _unique(rows))
    weight = f"sum({rows.weight})" if grouped else rows.weight
    if rows.partitions:
        keys = ", ".join(map(tracer.sql, rows.partitions[0]))
        weight = f"sum({weight}) over (partition by {keys})"
    row = {ID: row_id, WEIGHT: weight}
    for word in words_of(flow.bits):
        mask = rows.mask(word, early)
        mask = f"coalesce({tracer.plan.bitwise(exp.BitwiseOrAgg, mask)}, 0)" if grouped else mask
        row[mask_column(word)] = tracer.mask(word, late | filters, [mask])
    select.set("expressions", [*select.expressions, *aliased(row)])
    if not select.args.get("limit") and not select.args.get("distinct"):
        select.set("order", None)
    if late | filters:
        unfiltered = select.copy()
        for clause in ("having", "qualify", "order", "limit", "offset"):
            unfiltered.set(clause, None)
        tracer.head(f"({tracer.sql(unfiltered)}) understudy_all", flow, late | filters)
    return flow, tracer.sql(select)


def _row_branches(rows: Rows) -> Iterable[Branch]:
    for join in rows.joins:
        name, present = rows.name(join), not_null(rows.trace_of(join.this.alias))
        yield Branch((not_null(rows.left(join)), present), "join {}: a match", name)
        if join.side in ("LEFT", "FULL"):
            yield Branch((not_true(present),), "join {}: no match", name)
        if join.side in ("RIGHT", "FULL"):
            yield Branch((is_null(rows.left(join)),), "join {}: a row that nothing matches", name)
    for value in rows.select.expressions:
        yield from of_value(value, ())
    if rows.keys is not None:
        yield from shapes.of_groups(rows.select, rows.keys)
    for keys in rows.partitions:
        yield from shapes.of_partition(keys)


def _unique(rows: Rows) -> tuple[frozenset[str], ...]:
    """The sets of output columns that no two rows share."""
    names = {each.unalias(): each.alias_or_name for each in rows.select.expressions}
    keys: list[list[exp.Expr]] = []
    if rows.keys is not None:
        keys = [rows.keys]
    elif len(sources_of(rows.select)) == 1:
        keys = [
            [exp.column(name, alias, quoted=True) for name in key]
            for alias, flow in rows.sources.items()
            for key in flow.unique
        ]
    return tuple(frozenset(map(names.__getitem__, k)) for k in keys if names.keys() >= set(k))


def _subquery(tracer: Tracer, select: exp.Select) -> None:
    """No id leads into a subquery, so it is sampled by itself and keys bring the rows together."""
    flow, sql = _select(tracer, select)
    own = tracer.register([Branch((), "a subquery: has a row")])
    values = ", ".join(
        f"{sql} as {name}" for name, sql in tracer.carried(flow, own, flow.bits | own).items()
    )
    relation = f"(select {ID}, {values} from ({sql}) understudy_inner) understudy_subquery"
    tracer.head(relation, Flow(flow.origin, flow.bits | own), flow.bits | own)
