"""Rows as the text of a fixture, spelt so that the macros read back the same cells."""

import re
from collections.abc import Iterable, Sequence

_NEEDS_QUOTES = re.compile(r'^$|^null$|^\s|\s$|[,"\n\r]', re.IGNORECASE)


def csv_text(names: Sequence[str], rows: Iterable[Sequence[str | None]]) -> str:
    """None is NULL. The `csv` module will not do: here, quotes tell text from NULL."""
    header = ",".join(
        _quoted(name) if re.search(r"[|;\t]", name) else _cell(name) for name in names
    )
    # A line with nothing in any cell would read as a spreadsheet's blank row.
    lines = [",".join(map(_cell, row)) for row in rows]
    return "".join(f"{line if line.strip(',') else f'null{line}'}\n" for line in [header, *lines])


def _cell(value: str | None) -> str:
    if value is None:
        return ""
    return _quoted(value) if _NEEDS_QUOTES.search(value) else value


def _quoted(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'
