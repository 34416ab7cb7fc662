"""Steps for the rows that no single row of the result can lead to."""

from sqlglot import exp

from dbt_understudy.scaffold.analysis import shapes
from dbt_understudy.scaffold.analysis.branches import (
    Branch,
    conjuncts,
    not_null,
    not_true,
    of_filter,
)
from dbt_understudy.scaffold.sampling.plan import (
    ID,
    WEIGHT,
    Take,
    mask_column,
    words_of,
)
from dbt_understudy.scaffold.sampling.rows import Rows
from dbt_understudy.scaffold.sampling.tracer import Flow, projected


def add_drop_step(rows: Rows) -> int:
    """Add the step of the rows that joins and `where` drop. Returns the bits of `where`."""
    tracer, loose = rows.tracer, projected(rows.select, {})
    where = rows.select.args.get("where")
    conditions = conjuncts(where and where.this)
    # In a comma join, the `where` holds the keys; without them it would be a cross product.
    crossed = any(not join.args.get("on") for join in rows.select.args.get("joins") or [])
    keys = [
        each for each in conditions
        if crossed and isinstance(each, exp.EQ) and len(shapes.aliases_in(each)) > 1
    ]  # fmt: skip
    loose.set("where", exp.Where(this=exp.and_(*keys)) if keys else None)
    conditions = [each for each in conditions if each not in keys]

    # All that a row needs to be in the real join, which the loose one no longer demands.
    needs: list[exp.Expr] = []
    for join in rows.joins:
        equalities, rest = shapes.join_keys(join)
        opened = loose.args["joins"][join.index]
        opened.set("kind", None)
        opened.set("side", "FULL" if equalities else join.side or "LEFT")
        if equalities:
            opened.set("on", exp.and_(*equalities))
        if join.side in ("", "LEFT"):
            needs.append(not_null(rows.left(join)))
        if join.side in ("", "RIGHT"):
            needs += [not_null(rows.trace_of(join.this.alias)), *(rest if equalities else [])]

    dropped: list[Branch] = []
    for join in rows.joins:
        name, alias = rows.name(join), join.this.alias
        present, left = not_null(rows.trace_of(alias)), not_null(rows.left(join))
        equalities, rest = shapes.join_keys(join)
        beyond = {alias}  # With no match here, nothing that is joined by way of it has one.
        for later in rows.joins:
            if later.index > join.index and beyond & shapes.aliases_in(later.args["on"]):
                beyond.add(later.this.alias)
        others = [e for e in (*needs, *conditions) if not beyond & shapes.aliases_in(e)]
        if join.side in ("", "RIGHT"):
            dropped.append(Branch((left, not_true(present), *others), "join {}: no match", name))
        if equalities and join.side in ("", "LEFT"):
            alone = [each for each in conditions if shapes.aliases_in(each) == {alias}]
            words = "join {}: a row that nothing matches"
            dropped.append(Branch((not_true(left), present, *alone), words, name, True))
        if equalities:
            dropped += of_filter(rest, (left, present, *others), "on")
    filters = tracer.register(of_filter(conditions, tuple(dict.fromkeys(needs)), "where"))
    if own := filters | tracer.register(dropped):
        rows.step(loose, "0", own)
    return filters


def add_pair_steps(rows: Rows) -> None:
    """Add steps for what takes two rows: two matches, near keys, a repeated value, a tie."""
    wanted: list[tuple[list[exp.Expr], str, Branch]] = []
    for join in rows.joins:
        sides, joined = list(shapes.join_keys(join)[0].values()), rows.ids[join.this.alias]
        differ, name = f"min({joined}) <> max({joined})", rows.name(join)
        columns = {side.name for side in sides}
        if not any(key <= columns for key in rows.sources[join.this.alias].unique):
            left: list[exp.Expr] = [exp.Var(this=rows.ids[alias]) for alias in rows.before(join)]
            wanted.append((left, differ, Branch((), "join {}: several matches", name, True)))
        for side in sides if len(sides) > 1 else ():
            others, part = [each for each in sides if each is not side], rows.tracer.sql(side)
            branch = Branch((), "join {}: keys that differ in one part", name, True)
            wanted.append((others, f"count(distinct {part}) > 1", branch))
    if rows.keys and rows.partitions:  # Its id names a partition, which may be too large to take.
        wanted.append((rows.keys, "count(*) > 1", Branch((), "a group: two rows", optional=True)))
    for call in shapes.aggregates(rows.select):
        if isinstance(call.this, exp.Distinct):
            values = call.this.expressions
            test = f"count({rows.tracer.sql(values[0])}) > 1"
            branch = Branch((), "{}: a repeated value", call, optional=True)
            wanted.append(([*(rows.keys or []), *values], test, branch))
    for window in shapes.own_nodes(rows.select, exp.Window) if rows.keys is None else ():
        order = [each.this for each in window.find_all(exp.Ordered)]
        # A rank shows its ties; any other window has its last key to break them.
        tied = order if isinstance(window.this, exp.Rank | exp.DenseRank) else order[:-1]
        keys = [*(window.args.get("partition_by") or []), *tied]
        if tied and all(keys != other for other, _, _ in wanted):
            wanted.append((keys, "count(*) > 1", Branch((), "{}: a tie", window, True)))

    tracer = rows.tracer
    for keys, test, branch in wanted:
        pair_id, bit = tracer.hash(keys), tracer.register([branch])
        ((word, value),) = words_of(bit).items()
        row = {ID: pair_id, WEIGHT: f"min({rows.weight})", mask_column(word): str(value)}
        pairs = f"({tracer.sql(projected(rows.select, row))} group by 1 having {test})"
        members = rows.step(rows.select, pair_id, 0, Take.PAIR)
        tracer.head(f"{pairs} understudy_pairs", Flow((members,), bit), bit)
