"""The phrases that every report shares."""

from collections import Counter
from collections.abc import Callable

from dbt_understudy.diff.results import Cause, ModelDiff, Status

#: Sets off a name or a piece of SQL, in the way of one format.
type Code = Callable[[str], str]

CAUSES: dict[Cause | None, str] = {
    "changed": "code changed",
    "inherited": "inherits a change",
    "unchanged": "code unchanged",
    None: "",
}

#: A warehouse's error can quote the value that caused it.
WITHHELD_ERROR = "It could not be compared. The command's output has the error."

_STATUSES: dict[Status, str] = {
    "different": "different",
    "new": "new",
    "identical": "identical",
    "error": "not compared",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def headline(diffs: list[ModelDiff]) -> str:
    statuses = Counter(diff.status for diff in diffs)
    parts = [f"{statuses[it]:,} {word}" for it, word in _STATUSES.items() if statuses[it]]
    return f"{counted(len(diffs), 'model')}: {', '.join(parts)}"


def row_counts(diff: ModelDiff) -> str:
    rows = diff.rows
    if diff.status != "different":
        return counted(rows.new, "row")
    return (
        f"{rows.old:,} -> {counted(rows.new, 'row')}: {rows.added:,} added,"
        f" {rows.removed:,} removed, {rows.changed:,} changed, {rows.unchanged:,} unchanged"
    )


def changed_columns(diff: ModelDiff) -> list[tuple[str, int, float]]:
    """Each column that changed, most first: in how many rows, and what share of those matched."""
    matched = diff.rows.changed + diff.rows.unchanged
    changes = [(name, rows, rows / matched) for name, rows in diff.rows.changes.items() if rows]
    return sorted(changes, key=lambda change: -change[1])


def percent(share: float) -> str:
    """Never 0% for some rows, nor 100% for nearly all."""
    if share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def facts(diff: ModelDiff, code: Code = str) -> list[str]:
    """How the model was compared, and what became of its columns."""
    lines = [f"Where: {code(diff.where)}"] if diff.where else []
    if diff.status in ("new", "error"):
        return lines
    if diff.key:
        lines.append(f"Key: {', '.join(map(code, diff.key))}")
    for key in diff.unusable_keys:
        lines.append(f"The key {', '.join(map(code, key))} is not in both tables.")
    if not diff.key:
        lines.append(
            "No key: whole rows are compared, so a changed row counts as removed and added."
        )
    columns = diff.columns
    shared = len(columns.new) - len(columns.added)
    if len(diff.compared) < shared:
        lines.append(f"{len(diff.compared)} of {shared} shared columns are compared.")
    for verb, some in (("added", columns.added), ("removed", columns.removed)):
        if some:
            lines.append(
                f"Columns {verb}: {', '.join(code(f'{it.name} {it.type}') for it in some)}"
            )
    if columns.retyped:
        retyped = (code(f"{new.name} {old.type} -> {new.type}") for old, new in columns.retyped)
        lines.append(f"Columns retyped: {', '.join(retyped)}")
    if any(diff.rows.duplicate_keys):
        old, new = diff.rows.duplicate_keys
        lines.append(
            f"Duplicate keys: {old:,} in production, {new:,} here. Their rows are compared whole."
        )
    return lines
