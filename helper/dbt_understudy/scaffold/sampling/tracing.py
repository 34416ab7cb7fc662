"""Rewrites a model's selects into a `Plan`: see there for ids, weights and masks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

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
from dbt_understudy.scaffold.analysis.query import Query, branches_of, sources_of
from dbt_understudy.scaffold.inputs import Input
from dbt_understudy.scaffold.sampling.plan import (
    ID,
    WEIGHT,
    WORD,
    Origin,
    Plan,
    Step,
    Take,
    child_column,
    each_bit,
    mask_column,
    words_of,
)

type Hash = Callable[[Sequence[str]], str]

_ROW_CLAUSES = ("from_", "joins", "laterals", "where")


@dataclass(frozen=True)
class _Flow:
    """The rows of an input or a part, as the selects that read them see them."""

    origin: Origin
    bits: int
    unique: tuple[frozenset[str], ...] = ()


def trace(query: Query, reads: dict[Input, list[str]], row_hash: Hash, *, optional: bool) -> Plan:
    """`optional` says whether to seek boundaries, NULLs and the like too."""
    tracer = _Tracer(Plan(query.dialect), row_hash, optional)
    for name, each in query.inputs.items():
        tracer.input(name, each, reads[each])
    for name, part in query.parts.items():
        if isinstance(part, exp.Select):
            tracer.flows[name], tracer.plan.parts[name] = _Select(tracer, part.copy()).trace()
        else:
            tracer.set_operation(name, part.copy())
    tracer.result(name)
    return tracer.plan


def identity(each: Input, reads: list[str], row_hash: Hash) -> str:
    """SQL: the id of an input's row. Its key tells apart rows that agree in all that is read."""
    names = dict.fromkeys([next(iter(each.unique or each.columns)), *reads])
    return row_hash([each.columns[name].sql for name in names])


class _Tracer:
    def __init__(self, plan: Plan, row_hash: Hash, optional: bool) -> None:
        self.plan, self._hash, self.optional = plan, row_hash, optional
        self.flows: dict[str, _Flow] = {}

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

    def head(self, relation: str, flow: _Flow, own: int, *, final: bool = False) -> None:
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
        self.flows[name] = _Flow((each,), bits, tuple(frozenset([key]) for key in each.unique))
        self.head(self.name(name), self.flows[name], own=0)

    def set_operation(self, name: str, query: exp.Query) -> None:
        branches = [each for each in branches_of(query) if isinstance(each, exp.Select)]
        flows = [self.flows[sources_of(branch)[0].name] for branch in branches]
        owns = [
            self.register([Branch((), f"branch {place + 1} of a {query.key}: has a row")])
            for place in range(len(branches))
        ]
        bits = reduce(or_, [*owns, *(flow.bits for flow in flows)])
        is_union = not query.find(exp.Except, exp.Intersect)
        steps = []
        for branch, flow, own in zip(branches, flows, owns, strict=True):
            carried = {WEIGHT: WEIGHT}
            for word in words_of(bits):
                inherited = [mask_column(word)] if word in words_of(flow.bits) else []
                carried[mask_column(word)] = self.mask(word, own, inherited)
            # `except` and `intersect` compare every column, so there a row is named by its values.
            row = {ID: ID if is_union else self.hash(branch.expressions)} | carried
            listing = self.sql(projected(branch, row | {child_column(0): ID}))
            steps.append(Step(listing, [flow.origin], bits, own))
            if is_union:
                branch.set("expressions", [*branch.expressions, *_aliased(row)])
        self.plan.steps += steps
        if is_union:
            self.plan.parts[name] = self.sql(query)
            self.flows[name] = _Flow(tuple(o for flow in flows for o in flow.origin), bits)
        else:
            row_id = self.hash(self.name(column) for column in query.named_selects)
            self.plan.parts[name] = (
                f"select understudy_set.*, {row_id} as {ID}, 1 as {WEIGHT}"
                f" from ({self.sql(query)}) understudy_set"
            )
            self.flows[name] = _Flow(tuple(steps), 0)

    def result(self, name: str) -> None:
        flow = self.flows[name]
        self.head(self.name(name), flow, flow.bits, final=True)


def projected(select: exp.Select, values: dict[str, str], *clauses: str) -> exp.Select:
    """The rows that a select starts from, with other columns."""
    copy = exp.Select(expressions=_aliased(values))
    for clause in (*_ROW_CLAUSES, *clauses):
        if found := select.args.get(clause):
            copy.set(clause, [e.copy() for e in found] if isinstance(found, list) else found.copy())
    return copy


def _aliased(values: dict[str, str]) -> list[exp.Expr]:
    return [exp.Var(this=f"{sql} as {name}") for name, sql in values.items()]


class _Select:
    """Adds the steps of one select to the plan."""

    def __init__(self, tracer: _Tracer, select: exp.Select) -> None:
        self.tracer, self.select = tracer, select
        self.sources = {
            source.alias: tracer.flows[source.name]
            for source in sources_of(select)
            if source.name in tracer.flows
            and source.parent.text("kind").upper() not in ("SEMI", "ANTI")  # type: ignore[union-attr]
        }
        self.ids = {alias: f"{tracer.name(alias)}.{ID}" for alias in self.sources}
        self.inherited = reduce(or_, (flow.bits for flow in self.sources.values()), 0)
        weights = [f"coalesce({tracer.name(alias)}.{WEIGHT}, 0)" for alias in self.sources]
        self.weight = " + ".join(weights) or "0"
        self.joins = [
            join
            for join in select.args.get("joins") or []
            if shapes.is_plain(join) and join.this.alias in self.sources and self._before(join)
        ]
        self.keys = shapes.group_keys(select)
        self.partitions = shapes.partitions(select)

    def trace(self) -> tuple[_Flow, str]:
        """The select's flow, and its SQL with the id, weight and mask added."""
        tracer, select = self.tracer, self.select
        for inner in shapes.subqueries(select):
            flow, sql = _Select(tracer, inner).trace()
            own = tracer.register([Branch((), "a subquery: has a row")])
            words = words_of(flow.bits | own)
            masks = ", ".join(
                f"{tracer.mask(w, own, [mask_column(w)] if w in words_of(flow.bits) else [])}"
                f" as {mask_column(w)}"
                for w in words
            )
            relation = (
                f"(select {ID}, {WEIGHT}, {masks} from ({sql}) understudy_inner) understudy_sub"
            )
            tracer.head(
                relation, _Flow(flow.origin, flow.bits | own), flow.bits & ~self.inherited | own
            )

        branches = list(self._row_branches())
        grouped = self.keys is not None
        early = self._drop_step() | tracer.register(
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
        shared = self.partitions[0] if self.partitions else self.keys
        if shared is None and len(self.sources) == 1:
            (row_id,), (source,) = self.ids.values(), self.sources.values()
            origin = source.origin
            if early:
                self._step(select, row_id, early)
        else:
            row_id = tracer.hash(self.ids.values() if shared is None else shared)
            origin = (
                self._step(select, row_id, early, Take.ONE if shared is None else Take.GROUP),
            )
        if tracer.optional:
            self._pair_steps()

        flow = _Flow(origin, self.inherited | early | late | filters, self._unique())
        weight = f"sum({self.weight})" if grouped else self.weight
        if self.partitions:
            keys = ", ".join(map(tracer.sql, self.partitions[0]))
            weight = f"sum({weight}) over (partition by {keys})"
        row = {ID: row_id, WEIGHT: weight}
        for word in words_of(flow.bits):
            mask = self._mask(word, early)
            mask = (
                f"coalesce({tracer.plan.bitwise(exp.BitwiseOrAgg, mask)}, 0)" if grouped else mask
            )
            row[mask_column(word)] = tracer.mask(word, late | filters, [mask])
        select.set("expressions", [*select.expressions, *_aliased(row)])
        if not select.args.get("limit") and not select.args.get("distinct"):
            select.set("order", None)
        if late | filters:
            unfiltered = select.copy()
            for clause in ("having", "qualify", "order", "limit", "offset"):
                unfiltered.set(clause, None)
            tracer.head(f"({tracer.sql(unfiltered)}) understudy_all", flow, late | filters)
        return flow, tracer.sql(select)

    def _row_branches(self) -> Iterable[Branch]:
        for join in self.joins:
            name, present = self._name(join), not_null(self._id(join.this.alias))
            yield Branch((not_null(self._left(join)), present), "join {}: a match", name)
            if join.side in ("LEFT", "FULL"):
                yield Branch((not_true(present),), "join {}: no match", name)
            if join.side in ("RIGHT", "FULL"):
                yield Branch(
                    (is_null(self._left(join)),), "join {}: a row that nothing matches", name
                )
        for value in self.select.expressions:
            yield from of_value(value, ())
        if self.keys is not None:
            yield from shapes.of_groups(self.select, self.keys)
        for keys in self.partitions:
            yield from shapes.of_partition(keys)

    def _drop_step(self) -> int:
        """Add the step of the rows that joins and `where` drop. Returns the bits of `where`."""
        tracer, loose = self.tracer, projected(self.select, {})
        where = self.select.args.get("where")
        conditions = conjuncts(where and where.this)
        # In a comma join, the `where` holds the keys; without them it would be a cross product.
        crossed = any(not join.args.get("on") for join in self.select.args.get("joins") or [])
        keys = [
            each for each in conditions
            if crossed and isinstance(each, exp.EQ) and len(shapes.aliases_in(each)) > 1
        ]  # fmt: skip
        loose.set("where", exp.Where(this=exp.and_(*keys)) if keys else None)
        conditions = [each for each in conditions if each not in keys]

        # All that a row needs to be in the real join, which the loose one no longer demands.
        needs: list[exp.Expr] = []
        for join in self.joins:
            equalities, rest = shapes.join_keys(join)
            opened = loose.args["joins"][join.index]
            opened.set("kind", None)
            opened.set("side", "FULL" if equalities else join.side or "LEFT")
            if equalities:
                opened.set("on", exp.and_(*equalities))
            if join.side in ("", "LEFT"):
                needs.append(not_null(self._left(join)))
            if join.side in ("", "RIGHT"):
                needs += [not_null(self._id(join.this.alias)), *(rest if equalities else [])]

        dropped: list[Branch] = []
        for join in self.joins:
            name, alias = self._name(join), join.this.alias
            present, left = not_null(self._id(alias)), not_null(self._left(join))
            equalities, rest = shapes.join_keys(join)
            others = [
                each for each in (*needs, *conditions)
                if alias not in shapes.aliases_in(each) and each != present
            ]  # fmt: skip
            if join.side in ("", "RIGHT"):
                dropped.append(
                    Branch((left, not_true(present), *others), "join {}: no match", name)
                )
            if equalities and join.side in ("", "LEFT"):
                alone = [each for each in conditions if shapes.aliases_in(each) == {alias}]
                words = "join {}: a row that nothing matches"
                dropped.append(Branch((not_true(left), present, *alone), words, name, True))
            if equalities:
                dropped += of_filter(rest, (left, present, *others), "on")
        filters = tracer.register(of_filter(conditions, tuple(dict.fromkeys(needs)), "where"))
        if own := filters | tracer.register(dropped):
            self._step(loose, "0", own)
        return filters

    def _pair_steps(self) -> None:
        """Add steps for what takes two rows: two matches, a repeated value, a tie."""
        wanted: list[tuple[list[exp.Expr], str, Branch]] = []
        for join in self.joins:
            columns = {side.name for side in shapes.join_keys(join)[0].values()}
            if not any(key <= columns for key in self.sources[join.this.alias].unique):
                joined = self.ids[join.this.alias]
                branch = Branch((), "join {}: several matches", self._name(join), optional=True)
                left = [self._id(alias) for alias in self._before(join)]
                wanted.append((left, f"min({joined}) <> max({joined})", branch))
        for call in shapes.aggregates(self.select):
            if isinstance(call.this, exp.Distinct):
                values = call.this.expressions
                test = f"count({self.tracer.sql(values[0])}) > 1"
                branch = Branch((), "{}: a repeated value", call, optional=True)
                wanted.append(([*(self.keys or []), *values], test, branch))
        for window in shapes.own_nodes(self.select, exp.Window):
            if isinstance(window.this, exp.Rank | exp.DenseRank) and self.keys is None:
                order = [each.this for each in window.find_all(exp.Ordered)]
                keys = [*(window.args.get("partition_by") or []), *order]
                wanted.append((keys, "count(*) > 1", Branch((), "{}: a tie", window, True)))

        tracer = self.tracer
        for keys, test, branch in wanted:
            pair_id, bit = tracer.hash(keys), tracer.register([branch])
            ((word, value),) = words_of(bit).items()
            row = {ID: pair_id, WEIGHT: f"min({self.weight})", mask_column(word): str(value)}
            pairs = f"({tracer.sql(projected(self.select, row))} group by 1 having {test})"
            members = self._step(self.select, pair_id, 0, Take.PAIR)
            tracer.head(f"{pairs} understudy_pairs", _Flow((members,), bit), bit)

    def _step(self, select: exp.Select, row_id: str, own: int, take: Take = Take.ONE) -> Step:
        bits = self.inherited | own
        row = {ID: row_id, WEIGHT: self.weight}
        row |= {mask_column(word): self._mask(word, own) for word in words_of(bits)}
        row |= {child_column(place): sql for place, sql in enumerate(self.ids.values())}
        sql = self.tracer.sql(projected(select, row, *(["windows"] if self.keys is None else [])))
        step = Step(sql, [flow.origin for flow in self.sources.values()], bits, own, take)
        self.tracer.plan.steps.append(step)
        return step

    def _mask(self, word: int, own: int) -> str:
        inherited = [
            f"coalesce({self.tracer.name(alias)}.{mask_column(word)}, 0)"
            for alias, flow in self.sources.items()
            if word in words_of(flow.bits)
        ]
        return self.tracer.mask(word, own, inherited)

    def _unique(self) -> tuple[frozenset[str], ...]:
        """The sets of output columns that no two rows share."""
        names = {each.unalias(): each.alias_or_name for each in self.select.expressions}
        keys: list[list[exp.Expr]] = []
        if self.keys is not None:
            keys = [self.keys]
        elif len(sources_of(self.select)) == 1:
            keys = [
                [exp.column(name, alias, quoted=True) for name in key]
                for alias, flow in self.sources.items()
                for key in flow.unique
            ]
        return tuple(frozenset(map(names.__getitem__, k)) for k in keys if names.keys() >= set(k))

    def _id(self, alias: str) -> exp.Expr:
        return exp.column(exp.to_identifier(ID), exp.to_identifier(alias, quoted=True))

    def _before(self, join: exp.Join) -> list[str]:
        earlier = sources_of(self.select)[: (join.index or 0) + 1]
        return [source.alias for source in earlier if source.alias in self.sources]

    def _left(self, join: exp.Join) -> exp.Expr:
        """NULL exactly when the join has nothing on its left."""
        first, *others = map(self._id, self._before(join))
        return exp.Coalesce(this=first, expressions=others) if others else first

    @staticmethod
    def _name(join: exp.Join) -> exp.Expr:
        return exp.to_identifier(join.this.alias)
