"""Stand-ins for numbers and dates, in the same order and on the same side of each constant."""

from bisect import bisect_left
from calendar import monthrange
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from math import ceil, floor

_LAST = date.max.toordinal()


def ranked(values: Iterable[Decimal], fences: Iterable[Decimal]) -> dict[Decimal, Decimal]:
    """Count up from the fence below each value: 1, 2, 3 where there is none but zero."""
    fences = {Decimal(0), *fences}
    found = {fence: fence for fence in fences}
    for low, high, between in _between(values, fences):
        step = Decimal(1)
        if low is None:
            assert high is not None
            low = high - len(between) - 1
        while high is not None and (floor(low / step) + len(between)) * step >= high:
            step /= 10
        found |= {value: (floor(low / step) + n) * step for n, value in enumerate(between, 1)}
    return found


def spread(days: Iterable[date], fences: Iterable[date], *, by_month: bool) -> dict[date, date]:
    """Space the days evenly between the fences; `by_month` keeps each in its month too."""
    numbers = {Decimal(day.toordinal()) for day in days}
    edges = {Decimal(day.toordinal()) for day in fences}
    found = {edge: int(edge) for edge in edges}
    if by_month:
        for day in (date.fromordinal(int(number)) for number in numbers):
            first = day.replace(day=1).toordinal()
            following = first + monthrange(day.year, day.month)[1]
            edges |= {first - Decimal("0.5"), following - Decimal("0.5")}
    for low, high, between in _between(numbers, edges):
        room = 40 * (len(between) + 1)
        if low is None:
            low = (
                Decimal(date(1980, 1, 1).toordinal())
                if high is None
                else max(high - room, Decimal(0))
            )
        start = floor(low) + 1
        slots: Sequence[int] = range(
            start, min(start + room, _LAST + 1) if high is None else ceil(high)
        )
        if len(between) * 2 <= len(slots) <= room:  # Where it is tight, keep off the real days.
            slots = [slot for slot in slots if slot not in numbers]
        found |= {
            value: slots[len(slots) * (2 * n + 1) // (2 * len(between))]
            for n, value in enumerate(between)
        }
    return {date.fromordinal(int(old)): date.fromordinal(new) for old, new in found.items()}


def _between(
    values: Iterable[Decimal], fences: set[Decimal]
) -> Iterator[tuple[Decimal | None, Decimal | None, list[Decimal]]]:
    posts = sorted(fences)
    for place, group in groupby(sorted(set(values) - fences), lambda v: bisect_left(posts, v)):
        yield (
            posts[place - 1] if place else None,
            posts[place] if place < len(posts) else None,
            list(group),
        )
