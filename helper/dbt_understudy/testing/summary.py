"""Results for a person and for a program."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from dbt_understudy.testing.results import Status, TestResult

_STYLES: dict[Status, tuple[str, str]] = {
    "fail": ("failed", "red"),
    "error": ("errored", "red"),
    "warn": ("warned", "yellow"),
    "pass": ("passed", "green"),
}


def result_text(result: TestResult) -> str:
    label = click.style(result.status.upper(), fg=_STYLES[result.status][1], bold=True)
    heading = f"{label} {result.name} {click.style(f'({result.path})', dim=True)}"
    return f"{heading}\n{textwrap.indent(result.report, '  ')}\n"


def totals_text(results: Sequence[TestResult], seconds: float) -> str:
    counts = Counter(result.status for result in results)
    totals = [
        click.style(f"{counts[status]} {word}", fg=color, bold=True)
        for status, (word, color) in _STYLES.items()
        if counts[status]
    ]
    return f"{', '.join(totals)} in {seconds:.2f}s"


def as_json(results: Sequence[TestResult]) -> dict[str, Any]:
    counts = Counter(result.status for result in results)
    return {
        "summary": {status: counts[status] for status in _STYLES},
        "tests": [
            {
                "unique_id": result.unique_id,
                "name": result.name,
                "path": result.path,
                "status": result.status,
                "seconds": round(result.seconds, 3),
                "report": click.unstyle(result.report),
                "cases": [{"title": v["title"], "passed": v["passed"]} for v in result.verdicts],
            }
            for result in results
        ],
    }
