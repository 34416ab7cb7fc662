"""Builds a `Plan`: the bits of its branches, its inputs, set operations and result."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from sqlglot import exp

from dbt_understudy.scaffold.analysis.branches import (
    Branch,
    not_null,
    not_true,
)
from dbt_understudy.scaffold.analysis.query import branches_of, sources_of
from dbt_understudy.scaffold.inputs import Input
from dbt_understudy.scaffold.sampling.plan import (
    ID,
    WEIGHT,
    WORD,
    Hash,
    Origin,
    Plan,
    Step,
    Take,
    child_column,
    each_bit,
    mask_column,
    words_of,
)

_ROW_CLAUSES = ("from_", "joins", "laterals", "where")


@dataclass(frozen=True)
class Flow:
    """The rows of an input or a part, as the selects that read them see them."""

    origin: Origin
    bits: int
    unique: tuple[frozenset[str], ...] = ()


def identity(each: Input, reads: list[str], row_hash: Hash) -> str:
    """SQL: the id of an input's row. Its key tells apart rows that agree in all that is read."""
    names = dict.fromkeys([next(iter(each.unique or each.columns)), *reads])
    columns = [each.columns[name] for name in names]
    # Not every type can be hashed; its text can.
    return row_hash([c.cell if c.kind in ("json", "nested", "other") else c.sql for c in columns])


class Tracer:
    def __init__(self, plan: Plan, row_hash: Hash, optional: bool) -> None:
        self.plan, self._hash, self.optional = plan, row_hash, optional
        self.flows: dict[str, Flow] = {}

    def sql(self, value: exp.Expr | str) -> str:
        return value if isinstance(value, str) else value.sql(self.plan.dialect)

    def name(self, name: str) -> str:
        return self.sql(exp.to_identifier(name, quoted=True))

    def hash(self, values: Iterable[exp.Expr | str]) -> str:
        return self._hash([self.sql(value) for value in values] or ["0"])

    def register(self, branches: Iterable[Branch]) -> int:
        """Give each distinct branch a bit."""
        distinct: dict[tuple[exp.Expr, ...], Branch] = {}
        for branch in branches:
            if branch.optional and not self.optional:
                continue
            if distinct.setdefault(branch.conditions, branch).optional:
                distinct[branch.conditions] = branch
        first = len(self.plan.branches)
        self.plan.branches += distinct.values()
        return (1 << len(distinct)) - 1 << first

    def mask(self, word: int, own: int, inherited: Iterable[str] = ()) -> str:
        """SQL: one word of a mask, from the branches `own` and the words that flow in."""
        terms = []
        for bit in each_bit(words_of(own).get(word, 0)):
            conditions = self.plan.branches[word * WORD + bit].conditions
            # Unlike `and`, `case` keeps the order in which the model guards a cast or a division.
            arms = "".join(f"when {self.sql(not_true(each))} then 0 " for each in conditions)
            terms.append(f"case {arms}else {1 << bit} end" if arms else str(1 << bit))
        total = self.sql(exp.cast(exp.Var(this=" + ".join(terms) or "0"), "bigint"))
        return reduce(lambda a, b: self.plan.bitwise(exp.BitwiseOr, a, b), inherited, total)

    def carried(self, flow: Flow, own: int, bits: int) -> dict[str, str]:
        """The weight and the words of `bits`, for a select that passes on the rows of `flow`."""
        values = {WEIGHT: WEIGHT}
        for word in words_of(bits):
            inherited = [mask_column(word)] if word in words_of(flow.bits) else []
            values[mask_column(word)] = self.mask(word, own, inherited)
        return values

    def head(self, relation: str, flow: Flow, own: int, *, final: bool = False) -> None:
        """A step that lists whole rows of a relation, and leaves the rest to its origin."""
        masks = "".join(f", {mask_column(word)}" for word in words_of(flow.bits))
        sql = f"select {ID}, {WEIGHT}{masks}, {ID} as {child_column(0)} from {relation}"
        self.plan.steps.append(Step(sql, [flow.origin], flow.bits, own, final=final))

    def input(self, name: str, each: Input, reads: list[str]) -> None:
        columns = [exp.column(column, quoted=True) for column in reads]
        bits = self.register(Branch((not_null(c),), "{}: has a value", c, True) for c in columns)
        values = [f"{each.columns[column].sql} as {self.name(column)}" for column in reads]
        values += [f"{identity(each, reads, self._hash)} as {ID}", f"1 as {WEIGHT}"]
        values += [f"{self.mask(word, bits)} as {mask_column(word)}" for word in words_of(bits)]
        self.plan.inputs[name] = each, f"select {', '.join(values)} from"
        self.flows[name] = Flow((each,), bits, tuple(frozenset([key]) for key in each.unique))
        self.head(self.name(name), self.flows[name], own=0)

    def set_operation(self, name: str, query: exp.Query) -> None:
        branches = [each for each in branches_of(query) if isinstance(each, exp.Select)]
        flows = [self.flows[sources_of(branch)[0].name] for branch in branches]
        owns = [
            self.register([Branch((), f"branch {place + 1} of the {query.key}: has a row")])
            for place in range(len(branches))
        ]
        bits = reduce(or_, [*owns, *(flow.bits for flow in flows)])
        is_union = not query.find(exp.Except, exp.Intersect)
        steps = []
        for branch, flow, own in zip(branches, flows, owns, strict=True):
            carried = self.carried(flow, own, bits)
            # `except` and `intersect` compare every column, so there a row is named by its values.
            row = {ID: ID if is_union else self.hash(branch.expressions)} | carried
            listing = self.sql(projected(branch, row | {child_column(0): ID}))
            steps.append(Step(listing, [flow.origin], bits, own))
            if is_union:
                branch.set("expressions", [*branch.expressions, *aliased(row)])
        self.plan.steps += steps
        if is_union:
            self.plan.parts[name] = self.sql(query)
            self.flows[name] = Flow(tuple(o for flow in flows for o in flow.origin), bits)
        else:
            row_id = self.hash(self.name(column) for column in query.named_selects)
            self.plan.parts[name] = (
                f"select understudy_set.*, {row_id} as {ID}, 1 as {WEIGHT}"
                f" from ({self.sql(query)}) understudy_set"
            )
            self.flows[name] = Flow(tuple(steps), 0)
            # The rows that the operation drops are found by the opposite one.
            for place, step in enumerate(steps[1:], 2):
                first, other = (
                    f"select {ID} from ({s.sql}) understudy_branch" for s in (steps[0], step)
                )
                opposite = exp.Intersect if isinstance(query, exp.Except) else exp.Except
                sql = self.sql(
                    opposite(
                        this=exp.Var(this=first), expression=exp.Var(this=other), distinct=True
                    )
                )
                own = self.register([Branch((), f"branch {place} of the {query.key}: drops a row")])
                ((word, value),) = words_of(own).items()
                values = f"{ID}, 1 as {WEIGHT}, {value} as {mask_column(word)}"
                relation = f"(select {values} from ({sql}) understudy_opposite) understudy_dropped"
                self.head(relation, Flow(tuple(steps), own), own)

    def result(self, name: str) -> None:
        flow = self.flows[name]
        match flow.origin:
            case (Step(take=Take.ONE) as step,) if step.bits == flow.bits:
                # No filter stands between its rows and the result, so it saves a pass over them.
                step.own, step.final = flow.bits, True
            case _:
                self.head(self.name(name), flow, flow.bits, final=True)


def projected(select: exp.Select, values: dict[str, str], *clauses: str) -> exp.Select:
    """The rows that a select starts from, with other columns."""
    copy = exp.Select(expressions=aliased(values))
    for clause in (*_ROW_CLAUSES, *clauses):
        if found := select.args.get(clause):
            copy.set(clause, [e.copy() for e in found] if isinstance(found, list) else found.copy())
    return copy


def aliased(values: dict[str, str]) -> list[exp.Expr]:
    return [exp.Var(this=f"{sql} as {name}") for name, sql in values.items()]
