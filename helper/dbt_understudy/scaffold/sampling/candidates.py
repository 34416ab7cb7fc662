"""The query by which the warehouse narrows a step's rows to a few candidates."""

from sqlglot import exp

from dbt_understudy.scaffold.sampling.plan import (
    ID,
    WEIGHT,
    Hash,
    Plan,
    Step,
    among,
    child_column,
    each_bit,
    mask_column,
    words_of,
)

#: Beside the lightest row of each branch, how many more a step offers to choose from.
_OFFERED = 60

# `alike` keeps a few rows of each combination of branches, so what follows it is small.
_SQL = """{ctes},
understudy_found as (
  select case when {asked} then understudy_id end as understudy_demand, {columns},
    {order} as understudy_order
  from ({step}) understudy_step
  where {condition}),
understudy_alike as (
  select understudy_demand, {columns}, understudy_order,
    row_number() over (partition by {kind} order by understudy_order) as understudy_nth
  from understudy_found),
understudy_ranked as (
  select understudy_demand, {columns}, row_number() over (
    partition by understudy_demand order by understudy_nth, understudy_order, {columns}
  ) as understudy_place
  from understudy_alike where understudy_nth <= {alike}),
understudy_marked as (
  select understudy_demand, {columns}, understudy_place,
    case when {is_first} then 1 end as understudy_first
  from understudy_ranked)
select understudy_demand, {columns} from understudy_marked
where understudy_first = 1 or understudy_place <= {offered}
order by understudy_place"""


def candidates_sql(
    plan: Plan, step: Step, row_hash: Hash, ids: list[int], sought: int, wanted: int, alike: int
) -> str:
    """Rows of the demanded `ids`, and others that take a branch of `sought`.

    For each id, and for the others together, the lightest row of each branch of `wanted` is sure
    to be among them. Each comes as its id or NULL, its weight, its mask and its children.
    """

    def has(word: int, bits: int) -> str:
        return f"{plan.bitwise(exp.BitwiseAnd, mask_column(word), str(bits))} <> 0"

    masks = [mask_column(word) for word in words_of(step.bits)]
    children = [child_column(place) for place in range(len(step.children))]
    asked = among(ID, ids)
    tests = [asked, *(has(word, bits) for word, bits in words_of(sought).items())]
    firsts = [
        f"min(case when {has(word, 1 << bit)} then understudy_place end)"
        " over (partition by understudy_demand)"
        for word, bits in words_of(wanted).items()
        for bit in each_bit(bits)
    ]
    # Lightest first, then by chance. With one sort key, a warehouse can keep the top few unsorted.
    order = f"least({WEIGHT}, 1000000) * {1 << 41} + mod({row_hash(children or ['0'])}, {1 << 40})"
    return _SQL.format(
        ctes=plan.with_clause(step.sql, {each: each.relation for each, _ in plan.inputs.values()}),
        step=step.sql,
        asked=asked,
        condition="1 = 1" if step.final else " or ".join(tests),
        columns=", ".join([WEIGHT, *masks, *children]),
        kind=", ".join(["understudy_demand", *masks]),
        order=exp.cast(exp.Var(this=order), "bigint").sql(plan.dialect),
        alike=alike,
        is_first=f"understudy_place in ({', '.join(firsts)})" if firsts else "1 = 0",
        offered=max(_OFFERED, alike),
    )
