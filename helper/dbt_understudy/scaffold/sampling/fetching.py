"""Reads rows of the inputs themselves: by id, by a condition, or by following keys."""

from collections import defaultdict
from collections.abc import Iterable

from dbt_understudy.scaffold.inputs import TEMPORAL, Input, Key, Link
from dbt_understudy.scaffold.sampling.bundles import Bundle, Row
from dbt_understudy.scaffold.sampling.plan import ID, among
from dbt_understudy.scaffold.sampling.tracer import identity
from dbt_understudy.scaffold.warehouse import Warehouse

#: How many joins away from a row its partners are sought.
HOPS = 3


class Fetcher:
    def __init__(self, warehouse: Warehouse, reads: dict[Input, list[str]], links: list[Link]):
        self.warehouse, self.reads = warehouse, reads
        # A key that the model does not read is in no fixture, so following it would be in vain.
        self.links = [
            link
            for link in dict.fromkeys(links)
            if all(set(key.names) <= set(reads[key.input]) for key in link[:2])
        ]

    def by_id(self, each: Input, ids: Iterable[int], copies: int) -> list[Row]:
        row_id = identity(each, self.reads[each], self.warehouse.hash)
        return self._fetch(each, among(row_id, ids), row_id, copies)

    def first(self, each: Input, count: int, condition: str = "1 = 1") -> list[Row]:
        """The latest rows that meet a condition, which keeps a calendar up to today short."""
        return self._fetch(each, f"({condition}\n)", None, count)

    def follow(self, bundles: list[Bundle], per_key: int, *, parents: bool = False) -> None:
        """Give each bundle partners from the inputs that it has no row of.

        With `parents`, give each of its rows the one that a `relationships` test demands instead.
        """
        for _ in range(HOPS):
            wanted: dict[Key, dict[int, list[Bundle]]] = defaultdict(lambda: defaultdict(list))
            for bundle in bundles:
                for key, value in self._open_ends(bundle, parents):
                    wanted[key][value].append(bundle)
            for key, askers in wanted.items():
                value_sql = self._key_hash(key)
                for row in self._fetch(key.input, among(value_sql, askers), value_sql, per_key):
                    for bundle in askers[row.keys[key] or 0]:
                        bundle.rows[key.input][row] = None

    def _open_ends(self, bundle: Bundle, parents: bool) -> Iterable[tuple[Key, int]]:
        held: dict[Input, list[Row]] = defaultdict(list)
        for each, row in bundle.all_rows():
            held[each].append(row)
        for one, other, required in self.links:
            for here, there in [(one, other)] if parents else [(one, other), (other, one)]:
                # In a self-join, such as a tree's, the input's first rows still need partners.
                is_open = len(held[there.input]) <= (2 if there.input is here.input else 0)
                if required if parents else is_open:
                    found = {row.keys[there] for row in held[there.input]}
                    values = dict.fromkeys(row.keys[here] for row in held[here.input])
                    yield from ((there, v) for v in values if v is not None and v not in found)

    def _key_hash(self, key: Key) -> str:
        columns = [key.input.columns[name].sql for name in key.names]
        texts = [f"cast({column} as {self.warehouse.text_type})" for column in columns]
        known = " and ".join(f"{column} is not null" for column in columns)
        return f"case when {known} then {self.warehouse.hash(texts)} end"

    def _fetch(self, each: Input, condition: str, per: str | None, count: int) -> list[Row]:
        """The first `count` rows that meet the condition, for each value of `per` or in all."""
        keys = list(dict.fromkeys(k for link in self.links for k in link[:2] if k.input is each))
        columns = [each.columns[name] for name in self.reads[each]]
        row_id = identity(each, self.reads[each], self.warehouse.hash)
        values = [ID, *(self._key_hash(key) for key in keys), *(c.cell for c in columns)]
        select = f"select {', '.join(column.sql for column in columns)}, {row_id} as {ID}"
        source = f"from {each.relation} where {condition}"
        if per:
            place = f"row_number() over (partition by {per} order by {row_id})"
            found = f"{select}, {place} as understudy_place {source}"
        else:
            dates = [f"{c.sql} desc nulls last" for c in columns if c.kind in TEMPORAL]
            order = ", ".join([*dates[:1], ID])
            found = f"{select}, 1 as understudy_place {source} order by {order} limit {count}"
        sql = (
            f"with understudy_found as ({found})\nselect "
            + ", ".join(f"{value} as understudy_{place}" for place, value in enumerate(values))
            + f"\nfrom understudy_found where understudy_place <= {count} order by 1"
        )
        rows: list[Row] = []
        for found_id, *rest in self.warehouse.rows(sql):
            copy = rows[-1].copy + 1 if rows and rows[-1].id == found_id else 0
            hashes = {k: None if v is None else int(v) for k, v in zip(keys, rest, strict=False)}
            rows.append(Row(int(found_id), copy, tuple(rest[len(keys) :]), hashes))
        return rows
