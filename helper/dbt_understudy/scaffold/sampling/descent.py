"""Runs a plan from the result down to the inputs, asking each step for the rows behind the last."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlglot import exp

from dbt_understudy.scaffold.inputs import Input
from dbt_understudy.scaffold.sampling.bundles import Bundle
from dbt_understudy.scaffold.sampling.fetching import Fetcher, among
from dbt_understudy.scaffold.sampling.plan import (
    ID,
    WEIGHT,
    Plan,
    Step,
    Take,
    bits_from,
    child_column,
    each_bit,
    mask_column,
    words_of,
)
from dbt_understudy.scaffold.warehouse import QueryFailed

#: Beside the lightest row of each branch, how many more a step offers to choose from.
_OFFERED = 60
#: A result of fewer rows says little.
_RESULT_ROWS = 3


@dataclass(frozen=True, eq=False)
class _Candidate:
    weight: int
    bits: int
    children: tuple[int | None, ...]


@dataclass(frozen=True)
class _Demand:
    """A bundle needs the rows behind an id, so as to reach the branches `bits`."""

    bundle: Bundle
    bits: int


class Descent:
    def __init__(self, plan: Plan, fetcher: Fetcher, cap: int) -> None:
        self.plan, self.fetcher, self.cap = plan, fetcher, cap
        self.bundles: list[Bundle] = []
        #: The branches for which no row has been found yet.
        self.missing = (1 << len(plan.branches)) - 1
        self._demands: dict[Step | Input, dict[int, list[_Demand]]] = defaultdict(dict)
        #: A group of up to this many rows is taken whole, so that its aggregates keep their values.
        self._whole = max(3, cap // 2)

    def run(self) -> None:
        dry_run = bool(self.fetcher.warehouse.show)
        for step in reversed(self.plan.steps):
            if not (self._demands[step] or self.missing & step.own or step.final or dry_run):
                continue
            try:
                candidates = self._candidates(step)
            except QueryFailed:
                # A condition may fail on rows that the model never hands to it.
                if self._demands[step] or step.final:
                    raise
                continue
            self._seek(step, candidates[None])
            for row_id, demands in self._demands[step].items():
                for demand in dict.fromkeys(demands):
                    self._answer(step, demand, candidates[row_id])
        for each in self.fetcher.reads:
            if self._demands[each] or dry_run:
                self._fill(each)

    def _seek(self, step: Step, rows: list[_Candidate]) -> None:
        """Start a bundle for each row that it takes to reach the missing branches."""
        picked = _cover(rows, self.missing)
        if step.final:
            spare = [row for row in rows if row not in picked]
            picked |= dict.fromkeys(spare[: max(0, _RESULT_ROWS - len(picked))], 0)
        for row, bits in picked.items():
            self.missing &= ~bits
            self.bundles.append(Bundle(bits, complete=step.final))
            self._pass_down(step, row, _Demand(self.bundles[-1], bits))

    def _answer(self, step: Step, demand: _Demand, rows: list[_Candidate]) -> None:
        if step.take is Take.PAIR:
            taken = list({row.children: row for row in rows}.values())
            taken = (taken if len(taken) > 1 else rows)[:2]
        elif len(rows) <= self._whole and sum(row.weight for row in rows) <= 3 * self._whole:
            taken = rows
        else:
            # Too many to take: one row for each branch, in bundles that can be left out singly.
            picked = _cover(rows, demand.bits)
            first, *others = picked or rows[:1]
            for row in others:
                demand.bundle.bits &= ~picked[row]
                part = Bundle(picked[row], demand.bundle, demand.bundle.complete)
                self.bundles.append(part)
                self._pass_down(step, row, _Demand(part, picked[row]))
                demand = _Demand(demand.bundle, demand.bits & ~picked[row])
            # Rows that take the same branches add up, which tells a sum from a maximum.
            spare = [row for row in rows if row is not first and row not in picked]
            spare.sort(key=lambda row: -(row.bits & first.bits).bit_count())
            taken = [first, *spare[: 2 if step.take is Take.GROUP else 0]]
        for row in taken:
            self._pass_down(step, row, _Demand(demand.bundle, demand.bits & row.bits))

    def _pass_down(self, step: Step, row: _Candidate, demand: _Demand) -> None:
        for origin, row_id in zip(step.children, row.children, strict=True):
            for child in origin if row_id is not None else ():
                self._demands[child].setdefault(row_id or 0, []).append(demand)

    def _fill(self, each: Input) -> None:
        demands = self._demands[each]
        for row in self.fetcher.by_id(each, demands, self._whole):
            for bundle, times in Counter(demand.bundle for demand in demands[row.id]).items():
                if row.copy < times:
                    bundle.rows[each][row] = None

    def _candidates(self, step: Step) -> dict[int | None, list[_Candidate]]:
        """The rows of each demanded id and, under None, others that take a missing branch."""
        words = words_of(step.bits)
        found: dict[int | None, list[_Candidate]] = defaultdict(list)
        for demand, weight, *rest in self.fetcher.warehouse.rows(self._sql(step)):
            children = tuple(None if each is None else int(each) for each in rest[len(words) :])
            row = _Candidate(int(weight or 0), bits_from(words, rest[: len(words)]), children)
            found[None if demand is None else int(demand)].append(row)
        return found

    def _sql(self, step: Step) -> str:
        plan, demands = self.plan, self._demands[step]

        def has(word: int, bits: int) -> str:
            return f"{plan.bitwise(exp.BitwiseAnd, mask_column(word), str(bits))} <> 0"

        sought = self.missing & step.bits if self.missing & step.own else 0
        wanted = sought
        for demand in (demand for each in demands.values() for demand in each):
            wanted |= demand.bits & step.bits
        tests = [has(word, bits) for word, bits in words_of(sought).items()]
        asked = among(ID, demands)
        masks = [mask_column(word) for word in words_of(step.bits)]
        children = [child_column(place) for place in range(len(step.children))]
        columns, order = (
            ", ".join([WEIGHT, *masks, *children]),
            ", ".join([WEIGHT, *children, *masks]),
        )
        firsts = [
            f"min(case when {has(word, 1 << bit)} then understudy_place end) over (partition by understudy_demand)"
            for word, bits in words_of(wanted).items()
            for bit in each_bit(bits)
        ]
        is_first = f"understudy_place in ({', '.join(firsts)})" if firsts else "1 = 0"
        relations = {each: each.relation for each in self.fetcher.reads}
        return f"""{plan.with_clause(step.sql, relations)},
understudy_found as (
  select case when {asked} then {ID} end as understudy_demand, {columns}
  from ({step.sql}) understudy_step
  where {"1 = 1" if step.final else " or ".join([asked, *tests])}),
understudy_alike as (
  select understudy_demand, {columns}, row_number() over (
    partition by {", ".join(["understudy_demand", *masks])} order by {", ".join([WEIGHT, *children])}) as understudy_nth
  from understudy_found),
understudy_ranked as (
  select understudy_demand, {columns}, row_number() over (
    partition by understudy_demand order by understudy_nth, {order}) as understudy_place
  from understudy_alike where understudy_nth <= {self._whole + 1}),
understudy_marked as (
  select understudy_demand, {columns}, understudy_place,
    case when {is_first} then 1 end as understudy_first
  from understudy_ranked)
select understudy_demand, {columns} from understudy_marked
where understudy_first = 1 or understudy_place <= {max(_OFFERED, self._whole + 1)}
order by understudy_place"""


def _cover(rows: list[_Candidate], bits: int) -> dict[_Candidate, int]:
    """Few, light rows that between them take all of `bits` that any does; each with its share."""
    picked = {}
    while rows:
        best = max(rows, key=lambda row: (row.bits & bits).bit_count() / (row.weight + 2))
        if not best.bits & bits:
            break
        picked[best] = best.bits & bits
        bits &= ~best.bits
    return picked
