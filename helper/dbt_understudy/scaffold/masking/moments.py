"""Stand-ins for dates and times, spelt as the original was."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time
from typing import NamedTuple

from dbt_understudy.scaffold.masking.numbers import spread

_ISO = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)?(?P<gap>[ T]?)(?P<time>\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?"
    r"(?P<zone> ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?",
    re.ASCII,
)


class Moment(NamedTuple):
    day: date | None
    clock: time | None
    #: A `strftime` format, or None for ISO 8601.
    format: str | None


def read_moment(text: str, formats: Iterable[str] = ()) -> Moment | None:
    with suppress(ValueError):
        if (found := _ISO.fullmatch(text)) and (found["day"] or found["time"]):
            day = date.fromisoformat(found["day"]) if found["day"] else None
            return Moment(day, time.fromisoformat(found["time"]) if found["time"] else None, None)
    for each in formats:
        with suppress(ValueError, re.PatternError):
            parsed = datetime.strptime(text, each)
            return Moment(parsed.date(), parsed.time(), each)
    return None


def replace_moments(
    moments: dict[str, Moment], fences: Iterable[date], *, by_month: bool
) -> dict[str, str]:
    days = spread((m.day for m in moments.values() if m.day), fences, by_month=by_month)
    originals = sorted({m.clock for m in moments.values() if m.clock and m.clock != time()})
    # Whole minutes, which every format can spell, as long as the day has enough of them.
    step = 86400 // (len(originals) + 1)
    step = step // 60 * 60 or step
    clocks = {time(): time()} | {
        clock: time(n * step // 3600, n * step // 60 % 60, n * step % 60)
        for n, clock in enumerate(originals, 1)
    }
    replaced = {}
    for text, (day, clock, spelling) in moments.items():
        new = datetime.combine(days[day] if day else date.min, clocks[clock or time()])
        if spelling:
            replaced[text] = new.strftime(spelling)
        elif found := _ISO.fullmatch(text):
            new_time = f"{new:%H:%M:%S}.".ljust(30, "0")[: len(found["time"] or "")]
            new_day = new.date().isoformat() if day else ""
            replaced[text] = f"{new_day}{found['gap']}{new_time}{found['zone'] or ''}"
    return replaced
