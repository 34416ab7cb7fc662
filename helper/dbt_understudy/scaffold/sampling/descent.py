"""Runs a plan from the result down to the inputs, asking each step for the rows behind the last."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import ne, or_

from dbt_understudy.scaffold.inputs import Input
from dbt_understudy.scaffold.sampling.bundles import Bundle
from dbt_understudy.scaffold.sampling.candidates import candidates_sql
from dbt_understudy.scaffold.sampling.fetching import Fetcher
from dbt_understudy.scaffold.sampling.plan import (
    Plan,
    Step,
    Take,
    bits_from,
    words_of,
)
from dbt_understudy.scaffold.warehouse import QueryFailed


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
    def __init__(self, plan: Plan, fetcher: Fetcher, cap: int, result_rows: int) -> None:
        """`result_rows` is how many rows the result should have, however few its branches."""
        self.plan, self.fetcher, self.result_rows = plan, fetcher, result_rows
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
            picked |= dict.fromkeys(spare[: max(0, self.result_rows - len(picked))], 0)
        for row, bits in picked.items():
            self.missing &= ~bits
            self.bundles.append(Bundle(bits, complete=step.final))
            self._pass_down(step, row, _Demand(self.bundles[-1], bits))

    def _answer(self, step: Step, demand: _Demand, rows: list[_Candidate]) -> None:
        if step.take is Take.PAIR:
            # The two that have least in common.
            second = max(
                rows[1:],
                key=lambda row: sum(map(ne, row.children, rows[0].children, strict=True)),
                default=None,
            )
            taken = [rows[0], second] if second else rows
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
        warehouse, demands, words = self.fetcher.warehouse, self._demands[step], words_of(step.bits)
        sought = self.missing & step.bits if self.missing & step.own else 0
        wanted = reduce(or_, (each.bits for some in demands.values() for each in some), sought)
        sql = candidates_sql(
            self.plan,
            step,
            warehouse.hash,
            list(demands),
            sought,
            wanted & step.bits,
            self._whole + 1,
        )
        found: dict[int | None, list[_Candidate]] = defaultdict(list)
        for demand, weight, *rest in warehouse.rows(sql):
            children = tuple(None if each is None else int(each) for each in rest[len(words) :])
            row = _Candidate(int(weight or 0), bits_from(words, rest[: len(words)]), children)
            found[None if demand is None else int(demand)].append(row)
        return found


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
