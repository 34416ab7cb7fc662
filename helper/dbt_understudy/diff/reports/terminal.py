"""One model's diff, for a terminal or a log."""

import textwrap

import click

from dbt_understudy.diff.reports import wording
from dbt_understudy.diff.results import ModelDiff

_COLORS = {"identical": "green", "different": "yellow", "new": "cyan", "error": "red"}


def as_text(diff: ModelDiff, samples_table: str = "") -> str:
    """Styled: `click.echo` takes the colours out where they are not wanted."""
    title = (
        f"{click.style(diff.name, bold=True)}: {click.style(diff.status, fg=_COLORS[diff.status])}"
    )
    if diff.cause and not diff.error:
        title += f" ({wording.CAUSES[diff.cause]})"
    lines = [f"{diff.old} -> {diff.new}" if diff.old and not diff.is_new else str(diff.new)]
    lines += wording.facts(diff)
    lines.append(diff.error or wording.row_counts(diff))
    changes = wording.changed_columns(diff)
    width = max((len(name) for name, _, _ in changes), default=0)
    digits = len(f"{diff.rows.changed:,}")
    for name, rows, share in changes:
        lines.append(f"  {name:{width}}  {rows:{digits},} changed ({wording.percent(share)})")
    if samples_table:
        lines += ["", samples_table]
    return f"{title}\n{textwrap.indent('\n'.join(lines), '  ')}\n"
