"""Rendering and running dbt's test nodes without its task, thread pool and artifacts."""

import copy
from typing import Any, override

from dbt.compilation import Compiler
from dbt.task.test import TestRunner
from dbt_common.clients.jinja import catch_jinja
from dbt_extractor import ExtractionError, py_extract_from_source

from dbt_understudy.dbt_api.direct import with_direct_macros
from dbt_understudy.dbt_api.session import Node, Session
from dbt_understudy.errors import UnderstudyError


class _Compiler(Compiler):
    @override
    def _create_node_context(self, node: Node, manifest: Any, extra_context: Any) -> dict[str, Any]:
        context = super()._create_node_context(node, manifest, extra_context)
        return with_direct_macros(context, manifest)


def render_test(session: Session, test: Node, state: dict[str, Any]) -> Node:
    """A compiled copy of the test. Rendering runs its cases, which record to `state`."""
    with session.connected():
        context = {"understudy_state": state}
        compiler = _Compiler(session.config)
        return compiler.compile_node(copy.copy(test), session.manifest, context, write=False)


def dbt_verdict(session: Session, compiled: Node) -> tuple[str, str]:
    """dbt's status and message for a compiled test, by its severity and thresholds."""
    compiled.config = compiled.config.replace(store_failures=False)
    runner = TestRunner(session.config, session.adapter, compiled, 0, 0)
    with session.connected(), catch_jinja():
        runner.compiler._write_node(compiled)
        result = runner.execute(compiled, session.manifest)
    return str(result.status), result.message or ""


def mock_of_input(given: str) -> dict[str, Any]:
    """The mock that a native unit test's `input` names."""
    if given.strip() == "this":
        return {"macro": "mock_this"}
    try:
        calls = py_extract_from_source(f"{{{{ {given} }}}}")
    except ExtractionError:
        calls = {"refs": [], "sources": []}
    for ref in calls["refs"]:
        return {"macro": "mock_ref", **ref}
    for source_name, table_name in calls["sources"]:
        return {"macro": "mock_source", "source_name": source_name, "table_name": table_name}
    raise UnderstudyError(f"The input {given} must be ref(...), source(...) or this.")
