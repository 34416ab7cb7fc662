"""A run's files: `summary.md` for a pull request, and `junit.xml` for the CI service."""

import os
from collections import Counter
from pathlib import Path

from dbt_understudy.ci.report import UNIT_TESTS, Report
from dbt_understudy.diff.reports import wording
from dbt_understudy.diff.reports.files import write
from dbt_understudy.diff.reports.markdown import (
    COMMENT_LIMIT,
    as_markdown,
    code,
    code_block,
    fit,
    table_row,
)
from dbt_understudy.diff.results import ModelDiff
from dbt_understudy.testing.junit import write_junit
from dbt_understudy.testing.results import Status, TestResult

_WORDS = {"fail": "failed", "error": "errored", "warn": "warned", "pass": "passed"}
_DIFF = "Data diff"


def write_reports(report: Report, output: Path) -> None:
    summary = as_summary(report)
    write(output / "summary.md", summary)
    compared = [_as_test(diff, report.fail_on_diff) for diff in report.diffs]
    suites = report.steps | {_DIFF: compared}
    write_junit(
        output / "junit.xml", {name: results for name, results in suites.items() if results}
    )
    if step_summary := os.getenv("GITHUB_STEP_SUMMARY"):
        with Path(step_summary).open("a", encoding="utf-8") as file:
            file.write(summary)


def tally(results: list[TestResult]) -> str:
    counts = Counter[str](result.status for result in results)
    return (
        ", ".join(f"{counts[it]:,} {word}" for it, word in _WORDS.items() if counts[it]) or "none"
    )


def as_summary(report: Report) -> str:
    text = f"## Understudy: {code(report.branch)} {report.verdict}\n"
    if not report.finished:
        text += "\nThe job's log has the error.\n"
    if report.steps:
        text += "\n| Step | Result |\n|---|---|\n"
        text += "".join(table_row(step, tally(results)) for step, results in report.steps.items())
    if report.diffs:
        text += table_row(_DIFF, wording.headline(report.diffs))
    text += "".join(f"\n{note}\n" for note in report.notes)
    problems = [
        _problem(step, result, report)
        for step, results in report.steps.items()
        for result in results
        if result.status != "pass"
    ]
    text += fit(problems, COMMENT_LIMIT // 2, "result")
    if report.diffs:
        text += "\n" + as_markdown(report.diffs, report.samples, COMMENT_LIMIT - len(text) - 1)
    return text


def _problem(step: str, result: TestResult, report: Report) -> str:
    """A unit test shows only its mocks. A warehouse's error can quote a value of production's."""
    title = f"\n#### {step}: {code(result.name)} {_WORDS[result.status]}\n"
    if result.status == "error" and step != UNIT_TESTS and report.samples is None:
        return f"{title}\nThe job's log has the error.\n"
    return title + code_block(result.report)


def _as_test(diff: ModelDiff, fail_on_diff: bool) -> TestResult:
    differs: Status = "fail" if fail_on_diff else "warn"
    status: Status = "error" if diff.error else "pass" if diff.status == "identical" else differs
    text = diff.error or "\n".join(
        [f"{diff.status}, {wording.row_counts(diff)}", *wording.facts(diff)]
    )
    return TestResult(diff.unique_id, diff.name, diff.path, status, text, 0.0)
