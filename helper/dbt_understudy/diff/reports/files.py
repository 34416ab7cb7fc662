"""Writes the reports that are meant to be shared."""

from collections.abc import Mapping
from pathlib import Path

from dbt_understudy.dbt_api import Session
from dbt_understudy.diff.reports.markdown import as_markdown
from dbt_understudy.diff.reports.page import as_html
from dbt_understudy.diff.reports.samples import samples_table
from dbt_understudy.diff.results import Cause, ModelDiff


def write_files(
    session: Session,
    diffs: list[ModelDiff],
    causes: Mapping[str, Cause],
    *,
    markdown: Path | None,
    html: Path | None,
    samples: bool,
) -> None:
    if markdown:
        tables = (
            {diff.unique_id: samples_table(session, diff) for diff in diffs} if samples else None
        )
        write(markdown, as_markdown(diffs, tables))
    if html:
        write(html, as_html(diffs, session.dag, causes, samples=samples))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
