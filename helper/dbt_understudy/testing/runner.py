"""Runs unit tests. The macros give each case's verdict, and dbt the status of any unusual test."""

import re
import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, cast

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.templates import keeping_compiled
from dbt_understudy.dbt_api.tests import dbt_verdict, render_test
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.testing.native import native_case
from dbt_understudy.testing.results import Status, TestResult
from dbt_understudy.testing.selection import is_native

_GLUE = re.compile(r"\s+|--.*|/\*[\s\S]*?\*/|union all")


def run_tests(session: Session, tests: Iterable[Node]) -> Iterator[TestResult]:
    with keeping_compiled(session.root / session.config.target_path / "understudy_templates"):
        yield from session.each(partial(_run, session), tests, ahead=1)


def _run(session: Session, test: Node) -> TestResult:
    start = time.perf_counter()
    state: dict[str, Any] = {"verdicts": []}
    try:
        status, message = (_run_native if is_native(test) else _run_file)(session, test, state)
    except UnderstudyError as error:
        status, message = "error", "\n".join([*state.get("advice", []), str(error)])
    reports = [verdict["report"] for verdict in state["verdicts"] if not verdict["passed"]]
    return TestResult(
        unique_id=test.unique_id,
        name=test.versioned_name if is_native(test) else test.name,
        path=test.original_file_path,
        status=cast(Status, status),
        report="\n\n".join([*reports, message] if status == "error" or not reports else reports),
        seconds=time.perf_counter() - start,
        verdicts=tuple(state["verdicts"]),
    )


def _run_native(session: Session, test: Node, state: dict[str, Any]) -> tuple[str, str]:
    verdict = session.macro("run_case", native_case(session, test))
    state["verdicts"].append(verdict)
    return "pass" if verdict["passed"] else "fail", ""


def _run_file(session: Session, test: Node, state: dict[str, Any]) -> tuple[str, str]:
    compiled = render_test(session, test, state)
    if _passes_for_certain(compiled, state["verdicts"]):
        return "pass", ""
    return dbt_verdict(session, compiled)


def _passes_for_certain(test: Node, verdicts: list[dict[str, Any]]) -> bool:
    """Its SQL is nothing but cases that passed, and no threshold can turn zero rows red."""
    rest = test.compiled_code
    for verdict in verdicts:
        rest = rest.replace(verdict["sql"], "", 1)
    config = test.config
    return (
        bool(verdicts)
        and all(verdict["passed"] for verdict in verdicts)
        and not _GLUE.sub("", rest)
        and (config.fail_calc, config.warn_if, config.error_if) == ("count(*)", "!= 0", "!= 0")
    )
