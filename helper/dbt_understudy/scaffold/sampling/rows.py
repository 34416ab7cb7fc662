"""One select of a model, as the steps of a plan see it."""

from functools import reduce
from operator import or_

from sqlglot import exp

from dbt_understudy.scaffold.analysis import shapes
from dbt_understudy.scaffold.analysis.query import sources_of
from dbt_understudy.scaffold.sampling.plan import (
    ID,
    WEIGHT,
    Step,
    Take,
    child_column,
    mask_column,
    words_of,
)
from dbt_understudy.scaffold.sampling.tracer import Tracer, projected


class Rows:
    """The rows that a select starts from: its sources, joined and filtered."""

    def __init__(self, tracer: Tracer, select: exp.Select) -> None:
        self.tracer, self.select = tracer, select
        self.sources = {
            source.alias: tracer.flows[source.name]
            for source in sources_of(select)
            if source.name in tracer.flows
            and getattr(source.parent, "kind", "") not in ("SEMI", "ANTI")
        }
        self.ids = {alias: f"{tracer.name(alias)}.{ID}" for alias in self.sources}
        self.inherited = reduce(or_, (flow.bits for flow in self.sources.values()), 0)
        weights = [f"coalesce({tracer.name(alias)}.{WEIGHT}, 0)" for alias in self.sources]
        self.weight = " + ".join(weights) or "0"
        self.joins = [
            join
            for join in select.args.get("joins") or []
            if shapes.is_plain(join) and join.this.alias in self.sources and self.before(join)
        ]
        self.keys = shapes.group_keys(select)
        self.partitions = shapes.partitions(select)

    def step(self, select: exp.Select, row_id: str, own: int, take: Take = Take.ONE) -> Step:
        bits = self.inherited | own
        row = {ID: row_id, WEIGHT: self.weight}
        row |= {mask_column(word): self.mask(word, own) for word in words_of(bits)}
        row |= {child_column(place): sql for place, sql in enumerate(self.ids.values())}
        sql = self.tracer.sql(projected(select, row, *(["windows"] if self.keys is None else [])))
        step = Step(sql, [flow.origin for flow in self.sources.values()], bits, own, take)
        self.tracer.plan.steps.append(step)
        return step

    def mask(self, word: int, own: int) -> str:
        inherited = [
            f"coalesce({self.tracer.name(alias)}.{mask_column(word)}, 0)"
            for alias, flow in self.sources.items()
            if word in words_of(flow.bits)
        ]
        return self.tracer.mask(word, own, inherited)

    def trace_of(self, alias: str) -> exp.Expr:
        """NULL exactly when the source has no row here. Unlike the id, it costs nothing."""
        return exp.column(exp.to_identifier(WEIGHT), exp.to_identifier(alias, quoted=True))

    def before(self, join: exp.Join) -> list[str]:
        earlier = sources_of(self.select)[: (join.index or 0) + 1]
        return [source.alias for source in earlier if source.alias in self.sources]

    def left(self, join: exp.Join) -> exp.Expr:
        """NULL exactly when the join has nothing on its left."""
        first, *others = map(self.trace_of, self.before(join))
        return exp.Coalesce(this=first, expressions=others) if others else first

    @staticmethod
    def name(join: exp.Join) -> exp.Expr:
        return exp.to_identifier(str(join.this.alias))
