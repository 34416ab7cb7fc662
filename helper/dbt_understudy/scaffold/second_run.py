"""What an incremental model or a snapshot might hold before a run, made from its own first result.

The rows are chosen so that the run has something of each kind to do: one to add, one to update,
one to leave alone, and for a snapshot one that has left its source.
"""

import re
from datetime import date, timedelta

from dbt_understudy.dbt_api import Node
from dbt_understudy.scaffold.cases import snapshot_columns
from dbt_understudy.scaffold.inputs import Cell, Table
from dbt_understudy.scaffold.recording import in_order

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def held_by_incremental(node: Node, result: Table, incremental_words: set[str]) -> Table:
    """The earlier half of the result, gone stale, so that it shows which rows a run rewrites."""
    keys = _named(result, node.config.unique_key)
    marks = _named(result, [*incremental_words, node.config.get("event_time") or ""])
    dates = [name for name in marks if _all_match(result, name, _DAY)]
    marks = dates or marks
    table = in_order(result.only([*marks, *(name for name in result.types if name not in marks)]))
    half = (len(table.rows) + 1) // 2
    rows = table.rows[:half]
    if keys and half < len(table.rows) - 1 and not set(marks) & set(keys):
        # The newest row was there before, in an older state.
        rows.append(rows[0][: len(marks)] + table.rows[-1][len(marks) :])
    held = Table(table.types, [list(row) for row in rows]).only(list(result.types))
    others = [name for name in result.types if name not in (*keys, *marks)]
    _make_stale(held, held.rows, others[::-1], result)
    return held


def held_by_snapshot(node: Node, result: Table) -> Table:
    config, meta = node.config, snapshot_columns(node)
    left_out = (meta["dbt_scd_id"], meta["dbt_updated_at"])
    held = in_order(result.only([name for name in result.types if name.lower() not in left_out]))
    names, keys = list(held.types), _named(held, config.unique_key)
    updated_at, (valid_from,) = (
        _named(held, config.updated_at),
        _named(held, meta["dbt_valid_from"]),
    )
    checked = _named(held, config.check_cols) if isinstance(config.check_cols, list) else []
    others = [n for n in names if n not in (*keys, *updated_at) and n.lower() not in meta.values()]

    if len(held.rows) > 1:
        held.rows.pop()
    # One changed row for each checked column, while one stays as it is.
    changes = [[name] for name in checked] or [others[::-1]]
    changed = held.rows[: max(1, min(len(changes), len(held.rows) - 1))]
    for row, columns in zip(changed, changes, strict=False):
        _make_stale(held, [row], columns, result)
        for place in map(names.index, [*updated_at, valid_from]):
            row[place] = _day_before(row[place])
    if keys:
        place, gone = names.index(keys[0]), list(changed[0])
        gone[place] = _unused([row[0] for row in result.only(keys[:1]).rows])
        held.rows += [gone] if gone[place] else []
    return held


def _named(table: Table, names: str | list[str] | None) -> list[str]:
    text = " ".join(names) if isinstance(names, list) else names or ""
    words = set(re.findall(r"\w+", text.lower()))
    return [name for name in table.types if name.lower() in words]


def _all_match(table: Table, name: str, pattern: re.Pattern[str]) -> bool:
    cells = [cell for (cell,) in table.only([name]).rows if cell is not None]
    return bool(cells) and all(pattern.match(cell) for cell in cells)


def _make_stale(table: Table, rows: list[list[Cell]], columns: list[str], result: Table) -> None:
    """In the first of `columns` that has several values, give each row another than its own."""
    for name in columns:
        values = list(dict.fromkeys(cell for (cell,) in result.only([name]).rows))
        if len(values) > 1 or name == columns[-1]:
            place = list(table.types).index(name)
            for row in rows:
                row[place] = next((value for value in values if value != row[place]), None)
            return


def _day_before(cell: Cell) -> Cell:
    if cell and _DAY.match(cell):
        return f"{date.fromisoformat(cell[:10]) - timedelta(days=1)}{cell[10:]}"
    return cell


def _unused(keys: list[Cell]) -> Cell:
    """A key like these that is none of them, where one is easily made."""
    known = [key for key in keys if key]
    if known and all(_NUMBER.fullmatch(key) for key in known):
        return str(max(int(key.partition(".")[0]) for key in known) + 1)
    if known and not _DAY.match(known[0]):
        return next(
            (key for digit in "0123456789" if (key := max(known)[:-1] + digit) not in known), None
        )
    return None
