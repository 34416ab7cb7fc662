"""Runs a comparison's queries, and reads counts and samples from their rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dbt_understudy.dbt_api import Session
from dbt_understudy.diff.queries import SIDES, Queries, count_rows
from dbt_understudy.diff.results import Cells, Rows, Sample

type Result = list[tuple[Any, ...]]


def count(session: Session, relation: str, where: str | None) -> int:
    return int(_fetch(session, count_rows(relation, where))[0][0])


def compare_rows(session: Session, queries: Queries) -> tuple[Rows, tuple[Sample, ...]]:
    """Rows are matched by key. Without one, or where it is repeated, whole rows are counted."""
    if not queries.key_size:
        old, new = (count(session, queries.relations[side], queries.where) for side in SIDES)
        if not queries.pairs:
            return Rows(old, new, added=new, removed=old), ()
        return _read(Rows(old, new), queries, _fetch(session, queries.whole_rows("all")))

    totals, nullable = _check_keys(session, queries)
    queries = replace(queries, nullable=nullable)
    if any(totals.duplicate_keys):
        statements = [queries.by_key("single"), queries.whole_rows("repeated")]
    else:
        statements = [queries.by_key("all")]
    return _read(totals, queries, [row for sql in statements for row in _fetch(session, sql)])


def _check_keys(session: Session, queries: Queries) -> tuple[Rows, frozenset[int]]:
    """The totals, and the key's columns that hold a NULL. A sound key is cheaper to confirm."""
    if queries.key_size == 1:
        rows, distinct = _by_side(session, queries.count_keys())
        if rows == distinct:
            return Rows(*rows), frozenset()
    rows, duplicates, *nulls = _by_side(session, queries.check_keys())
    nullable = frozenset(i for i, found in enumerate(nulls) if any(found))
    return Rows(*rows, duplicate_keys=duplicates), nullable


def _by_side(session: Session, sql: str) -> list[tuple[int, int]]:
    """Each of the query's numbers, for the old table and the new."""
    found = {side: [int(it or 0) for it in rest] for side, *rest in _fetch(session, sql)}
    return list(zip(found["old"], found["new"], strict=True))


def _fetch(session: Session, sql: str) -> Result:
    return [tuple(row) for row in session.macro("diff_fetch", sql)]


def _read(totals: Rows, queries: Queries, result: Result) -> tuple[Rows, tuple[Sample, ...]]:
    names = [pair.name for pair in queries.pairs]
    changes = dict.fromkeys(names[queries.key_size :], 0)
    marks: Counter[str] = Counter()
    for part, mark, number, *cells in result:
        if part == "count":
            marks[mark] += int(number)
            if mark == "~":
                changes = {name: int(it) for name, it in zip(names, cells, strict=True) if it}
    rows = replace(
        totals, added=marks["+"], removed=marks["-"], changed=marks["~"], changes=changes
    )
    samples = list(_samples(result))
    by_mark = ([it for it in samples if it.mark == mark][: queries.samples] for mark in "-+~")
    return rows, tuple(sample for some in by_mark for sample in some)


def _samples(result: Result) -> Iterator[Sample]:
    parts: dict[tuple[str, int], Cells] = {(row[0], row[2]): row[3:] for row in result}
    for _, mark, place, *flags in sorted(row for row in result if row[0] == "flags"):
        old, new = parts.get(("old", place)), parts.get(("new", place))
        if mark == "~" and old and new:
            was = tuple(a if flag else b for a, b, flag in zip(old, new, flags, strict=True))
            yield Sample(mark, new, was)
        # A view whose rows vary from one read to the next may have lost the sample.
        elif mark != "~" and (cells := old or new):
            yield Sample(mark, cells)
    whole = [Sample(row[1], row[3:], copies=int(row[2])) for row in result if row[0] == "row"]
    yield from sorted(whole, key=lambda sample: [cell or "" for cell in sample.cells])
