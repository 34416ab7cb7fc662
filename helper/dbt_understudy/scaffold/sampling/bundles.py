"""Rows that only make sense together, and the choice among them that fits `--rows`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from dbt_understudy.scaffold.inputs import Cell, Input, Key


@dataclass(frozen=True)
class Row:
    """A production row. `copy` numbers its exact duplicates; `keys` holds a hash for each key."""

    id: int
    copy: int
    cells: tuple[Cell, ...] = field(compare=False)
    keys: dict[Key, int | None] = field(compare=False)


@dataclass(eq=False)
class Bundle:
    """The rows that it takes to reach the branches `bits`, beyond those of `parent`."""

    bits: int = 0
    parent: Bundle | None = None
    #: Whether they are known to make a row of the result. If not, keys must find their partners.
    complete: bool = False
    #: Whether the user asked for them with `--where`.
    anchored: bool = False
    rows: dict[Input, dict[Row, None]] = field(default_factory=lambda: defaultdict(dict))

    def lineage(self) -> Iterator[Bundle]:
        if self.parent:
            yield from self.parent.lineage()
        yield self

    def all_rows(self) -> Iterator[tuple[Input, Row]]:
        for bundle in self.lineage():
            for each, rows in bundle.rows.items():
                yield from ((each, row) for row in rows)


def choose(bundles: list[Bundle], cap: int, required: int) -> tuple[dict[Input, list[Row]], int]:
    """The rows of the bundles that give most for least, and the bits that those reach."""
    chosen: dict[Input, dict[Row, None]] = defaultdict(dict)
    reached, waiting = 0, list(bundles)

    def new_rows(bundle: Bundle) -> dict[Input, list[Row]]:
        found = defaultdict(list)
        for each, row in dict.fromkeys(bundle.all_rows()):
            if row not in chosen[each]:
                found[each].append(row)
        return found

    def fits(needed: dict[Input, list[Row]]) -> bool:
        return all(len(chosen[each]) + len(rows) <= cap for each, rows in needed.items())

    def worth(bundle: Bundle) -> tuple[bool, bool, float]:
        gain = bundle.bits.bit_count() + 3 * (bundle.bits & required).bit_count()
        size = sum(map(len, needs[bundle].values()))
        return bundle.anchored, bundle.complete and not reached, gain / (size + 1)

    while waiting:
        needs = {bundle: new_rows(bundle) for bundle in waiting}
        # A cap smaller than any bundle must still leave something.
        if any(chosen.values()) or any(fits(needs[each]) for each in waiting if each.complete):
            waiting = [bundle for bundle in waiting if bundle.anchored or fits(needs[bundle])]
        # Those that need no further row come free.
        taken = [bundle for bundle in waiting if not needs[bundle]]
        for bundle in taken or sorted(waiting, key=worth, reverse=True)[:1]:
            waiting.remove(bundle)
            for each, rows in needs[bundle].items():
                chosen[each] |= dict.fromkeys(rows[: cap - len(chosen[each])])
            for link in bundle.lineage():
                reached |= link.bits
    return {each: list(rows) for each, rows in chosen.items()}, reached
