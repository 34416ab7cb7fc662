"""A diff as one HTML page, which loads nothing and runs no script."""

from collections.abc import Mapping
from pathlib import Path

import jinja2
import networkx

from dbt_understudy.diff.reports import lineage, wording
from dbt_understudy.diff.results import Cause, ModelDiff


def as_html(
    diffs: list[ModelDiff], dag: networkx.DiGraph, causes: Mapping[str, Cause], *, samples: bool
) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["number"] = "{:,}".format
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    by_id = {diff.unique_id: diff for diff in diffs}
    return environment.from_string(template).render(
        diffs=diffs,
        by_id=by_id,
        causes=causes,
        lineage=lineage.lay_out(dag, by_id),
        box=(lineage.WIDTH, lineage.HEIGHT),
        samples=samples,
        wording=wording,
    )
