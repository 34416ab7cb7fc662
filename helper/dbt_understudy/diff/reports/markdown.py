"""A diff as a pull-request comment."""

import re
from collections.abc import Mapping

from dbt_understudy.diff.reports import wording
from dbt_understudy.diff.results import ModelDiff

#: GitHub refuses a comment of more than 65,536 characters.
COMMENT_LIMIT = 65_000


def as_markdown(
    diffs: list[ModelDiff], samples: Mapping[str, str] | None = None, limit: int = COMMENT_LIMIT
) -> str:
    """Counts only, unless there are `samples`: each model's table of rows, by unique id."""
    head = f"### Data diff\n\n{wording.headline(diffs)}.\n\n"
    head += "| Model | Result | Why | Rows | Added | Removed | Changed | Columns |\n"
    head += "|---|---|---|--:|--:|--:|--:|---|\n"
    notable = [diff for diff in diffs if diff.status != "identical"]
    identical = [diff for diff in diffs if diff.status == "identical"]
    table = fit([_row(diff) for diff in notable + identical], limit * 2 // 3 - len(head), "model")
    details = [_details(diff, samples) for diff in diffs if _needs_details(diff)]
    return head + table + fit(details, limit - len(head) - len(table), "section")


def fit(blocks: list[str], room: int, noun: str) -> str:
    """The blocks that fit in so many characters, and a line on those that do not."""
    kept = []
    room -= 80
    for block in blocks:
        if len(block) <= room:
            kept.append(block)
            room -= len(block)
    if left := len(blocks) - len(kept):
        kept.append(f"\nLeft out for length: {wording.counted(left, noun)}.\n")
    return "".join(kept)


def code(text: str) -> str:
    """A code span, in which no markup, link or mention takes effect."""
    text = " ".join(text.splitlines())
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def code_block(text: str, language: str = "text") -> str:
    fence = _fence(text, 3)
    return f"\n{fence}{language}\n{text}\n{fence}\n"


def table_row(*cells: str) -> str:
    return f"| {' | '.join(cell.replace('|', r'\|') for cell in cells)} |\n"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _row(diff: ModelDiff) -> str:
    rows, columns = diff.rows, diff.columns
    status = diff.status if diff.status == "identical" else f"**{diff.status}**"
    start = (code(diff.name), status, wording.CAUSES[diff.cause])
    if diff.error:
        return table_row(*start, *[""] * 5)
    total = (
        f"{rows.new:,}" if diff.is_new or rows.old == rows.new else f"{rows.old:,} → {rows.new:,}"
    )
    counts = (f"{it:,}" if it else "" for it in (rows.added, rows.removed, rows.changed))
    shape = {"added": columns.added, "removed": columns.removed, "retyped": columns.retyped}
    changes = ", ".join(f"{len(some)} {verb}" for verb, some in shape.items() if some)
    return table_row(*start, total, *counts, changes)


def _needs_details(diff: ModelDiff) -> bool:
    """Also an identical model, if its rows were filtered or its key is not one."""
    return diff.status in ("different", "error") or bool(
        diff.where or any(diff.rows.duplicate_keys)
    )


def _details(diff: ModelDiff, samples: Mapping[str, str] | None) -> str:
    text = f"\n#### {code(diff.name)}\n"
    if diff.error:
        return text + (
            f"\n{wording.WITHHELD_ERROR}\n" if samples is None else code_block(diff.error)
        )
    text += "\n" + "".join(f"- {fact}\n" for fact in wording.facts(diff, code))
    if changes := wording.changed_columns(diff):
        text += "\n| Column | Rows changed | Share |\n|---|--:|--:|\n"
        for name, rows, share in changes:
            text += table_row(code(name), f"{rows:,}", wording.percent(share))
    if samples and samples.get(diff.unique_id):
        text += code_block(samples[diff.unique_id], "diff")
    return text
