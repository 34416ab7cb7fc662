"""The SQL of a comparison. Only counts and a few sample rows come back from it.

Inside a query, the columns are `c0`, `c1`..., the key first, and the forms in which the key's
columns are matched are `k0`, `k1`... A comparison's rows all have one shape: a part, a mark, a
number, and a text for each column.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from dbt_understudy.diff.columns import Pair, Side

SIDES: tuple[Side, Side] = ("old", "new")

#: Which rows of a table: those whose key occurs at most once in each table, or the others.
type Keys = Literal["all", "single", "repeated"]


def count_rows(relation: str, where: str | None) -> str:
    return f"select count(*) from {_filtered(relation, where)}"


@dataclass(frozen=True)
class Queries:
    relations: dict[Side, str]
    where: str | None
    #: The compared columns, of which the first `key_size` are the key.
    pairs: list[Pair]
    key_size: int
    samples: int
    text_type: str
    #: SQL of a column that makes the warehouse compute a CTE once, if it needs one.
    compute_once: str | None
    #: The positions of the key's columns that hold a NULL.
    nullable: frozenset[int] = frozenset()

    def count_keys(self) -> str:
        """For a key of one column, and each side: its name, rows and distinct keys."""
        return _union(
            f"select '{side}', count(*), count(distinct k0) from {self._rows(side, values=False)} t"
            for side in SIDES
        )

    def check_keys(self) -> str:
        """For each side: its name, rows, repeated keys, and 1 for each key column with a NULL."""
        nulls = _list(f"max(case when {k} is null then 1 else 0 end)" for k in self._keys)
        return _union(
            f"select '{side}', sum(copies), count(case when copies > 1 then 1 end), {nulls}\n"
            f"from ({self._key_counts(side)}) understudy_keys"
            for side in SIDES
        )

    def by_key(self, keys: Keys) -> str:
        """One full outer join, which keeps only the keys and flags of the rows that differ.

        Parts: `count` (rows, and changes per column), and for each sample, by its number, `flags`,
        `old` and `new`. Joining the few samples back costs less than carrying every row's values.
        """
        differs = {
            f"d{i}": pair.differs(f"o.c{i}", f"n.c{i}")
            for i, pair in enumerate(self.pairs)
            if i >= self.key_size
        }
        selected = [
            "case when o.k0 is null then '+' when n.k0 is null then '-' else '~' end as mark",
            *(f"coalesce(o.{k}, n.{k}) as {k}" for k in self._keys),
            *(f"{test} as {flag}" for flag, test in differs.items()),
        ]
        differing = (
            f"select {_list(selected)}\n"
            f"from {self._rows('old', keys)} o\n"
            f"full outer join {self._rows('new', keys)} n on {self._match('o', 'n')}\n"
            f"where {'\n  or '.join(['o.k0 is null', 'n.k0 is null', *differs.values()])}"
        )
        blanks = [self._text("null")] * self.key_size
        counts = [*blanks, *(self._text(f"count(case when {it} then 1 end)") for it in differs)]
        parts = [
            f"select 'count', mark, count(*), {_list(counts)}\n"
            "from understudy_differing group by mark"
        ]
        if not self.samples:
            return self._with(keys, {"differing": differing}, parts)

        flags = [*blanks, *(self._text(f"case when {it} then 1 end") for it in differs)]
        parts.append(f"select 'flags', mark, place, {_list(flags)} from understudy_picked")
        for side in SIDES:
            texts = _list(pair.text(side, f"t.c{i}") for i, pair in enumerate(self.pairs))
            parts.append(
                f"select '{side}', p.mark, p.place, {texts}\n"
                f"from understudy_picked p join {self._rows(side)} t on {self._match('p', 't')}"
            )
        picked = self._first_rows("-+~", _list(self._keys))
        return self._with(keys, {"differing": differing, "picked": picked}, parts)

    def whole_rows(self, keys: Keys) -> str:
        """Rows and their copies. Those that are natively equal cancel out before any becomes text.

        Parts: `count`, and a `row` for each sample, whose number is its copies.
        """
        names = [f"c{i}" for i in range(len(self.pairs))]
        columns = list(zip(names, self.pairs, strict=True))
        exact = {
            side: _list(f"{c if pair.native else pair.text(side, c)} as {c}" for c, pair in columns)
            for side in SIDES
        }
        both = _union(
            f"select {exact[side]}, {sign} as surplus from {self._rows(side, keys)} t"
            for side, sign in zip(SIDES, (-1, 1), strict=True)
        )
        texts = _list(f"{pair.text('new', c) if pair.native else c} as {c}" for c, pair in columns)
        unequal = f"select {texts}, surplus from ({_surplus(both, names)}) understudy_unequal"
        differing = (
            f"select case when surplus > 0 then '+' else '-' end as mark, abs(surplus) as copies,"
            f" {_list(names)}\nfrom ({_surplus(unequal, names)}) understudy_surplus"
        )
        blanks = _list([self._text("null")] * len(names))
        parts = [
            f"select 'count', mark, sum(copies), {blanks} from understudy_differing group by mark",
            f"select 'row', mark, copies, {_list(names)} from understudy_picked",
        ]
        picked = self._first_rows("-+", _list(names))
        return self._with(keys, {"differing": differing, "picked": picked}, parts)

    @property
    def _keys(self) -> list[str]:
        return [f"k{i}" for i in range(self.key_size)]

    def _match(self, left: str, right: str) -> str:
        return " and ".join(f"{left}.{k} = {right}.{k}" for k in self._keys)

    def _text(self, value: str) -> str:
        return f"cast({value} as {self.text_type})"

    def _rows(self, side: Side, keys: Keys = "all", *, values: bool = True) -> str:
        """A subquery: Postgres would copy a whole table into a CTE that is read twice."""
        selected = [
            f"{pair.as_key(side, nullable=i in self.nullable)} as k{i}"
            for i, pair in enumerate(self.pairs[: self.key_size])
        ]
        if values:
            selected += [f"{pair.field(side).sql} as c{i}" for i, pair in enumerate(self.pairs)]
        rows = f"(select {_list(selected)} from {_filtered(self.relations[side], self.where)})"
        if keys == "all":
            return rows
        return (
            f"(select * from {rows} s where {'not ' if keys == 'single' else ''}exists"
            f" (select 1 from understudy_repeated r where {self._match('r', 's')}))"
        )

    def _key_counts(self, side: Side) -> str:
        keys, rows = _list(self._keys), self._rows(side, values=False)
        return f"select {keys}, count(*) as copies from {rows} t group by {keys}"

    def _first_rows(self, marks: str, order: str) -> str:
        first = _union(
            f"select * from (select * from understudy_differing where mark = '{mark}'"
            f" order by {order} limit {self.samples}) understudy_first"
            for mark in marks
        )
        return (
            f"select *, row_number() over (order by {order}) as place from ({first}) understudy_all"
        )

    def _with(self, keys: Keys, steps: dict[str, str], parts: list[str]) -> str:
        if self.compute_once:
            once = f"select *, {self.compute_once} from (\n{steps['differing']}\n) understudy_once"
            steps = steps | {"differing": once}
        if keys != "all":
            repeated = _union(f"{self._key_counts(side)} having count(*) > 1" for side in SIDES)
            steps = {"repeated": repeated} | steps
        ctes = ",\n".join(f"understudy_{name} as (\n{sql}\n)" for name, sql in steps.items())
        return f"with {ctes}\n{_union(parts)}"


def _filtered(relation: str, where: str | None) -> str:
    """Without the alias, BigQuery would read a column named like its table as the whole row."""
    table = f"{relation} understudy_table"
    return f"{table} where (\n{where}\n)" if where else table


def _surplus(rows: str, names: list[str]) -> str:
    return (
        f"select {_list(names)}, sum(surplus) as surplus from (\n{rows}\n) understudy_rows"
        f" group by {_list(names)} having sum(understudy_rows.surplus) <> 0"
    )


def _list(items: Iterable[str]) -> str:
    return ", ".join(items)


def _union(selects: Iterable[str]) -> str:
    return "\nunion all\n".join(selects)
