"""`--watch`: which tests a saved file affects."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import networkx
import watchfiles

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.testing.results import TestResult

_WORDS = re.compile(r"[\w-]+")


def saves(root: Path, ignored: Iterable[Path]) -> Iterator[None]:
    """Yields once when watching has begun, and then after each save of a project file."""
    by_default = watchfiles.DefaultFilter(ignore_paths=[f"{path}/" for path in ignored])
    changes = watchfiles.watch(
        root,
        watch_filter=lambda change, path: (
            path.endswith((".sql", ".yml", ".yaml", ".csv", ".py"))
            and not path.endswith(".user.yml")
            and by_default(change, path)
        ),
        step=20,
        rust_timeout=50,
        yield_on_timeout=True,
    )
    next(changes)
    yield
    yield from (None for changed in changes if changed)


class Tracker:
    """Remembers what each test's last result rested on, and so knows which are out of date."""

    def __init__(self) -> None:
        self._seen: dict[str, object] = {}
        self._results: dict[str, TestResult] = {}

    def stale(self, session: Session, tests: list[Node]) -> list[Node]:
        now = _states(session)
        changed = {
            key for key in now.keys() | self._seen.keys() if now.get(key) != self._seen.get(key)
        }
        self._seen = now
        self._results = {
            t.unique_id: self._results[t.unique_id] for t in tests if t.unique_id in self._results
        }
        if "project" in changed:
            return tests
        changed |= _callers(session, changed)
        # A change reaches every model below it, if only through the columns of a mock.
        for unique_id in changed & set(session.dag):
            changed |= networkx.descendants(session.dag, unique_id)
        names = {
            unique_id.split(".")[-1]
            for unique_id in changed
            if unique_id.startswith(("seed.", "macro."))
        }
        return [test for test in tests if self._is_stale(test, changed, names)]

    def record(self, results: Iterable[TestResult]) -> list[TestResult]:
        """Returns the latest result of every test."""
        self._results |= {result.unique_id: result for result in results}
        return list(self._results.values())

    def _is_stale(self, test: Node, changed: set[str], names: set[str]) -> bool:
        last = self._results.get(test.unique_id)
        if last is None or last.status == "error" or test.unique_id in changed:
            return True
        # dbt sees neither the fixtures nor the macros inside a `unit_test` block.
        used = set(_WORDS.findall(getattr(test, "raw_code", "") if names else ""))
        for verdict in last.verdicts:
            calls = verdict["case"]["mocks"] + verdict["case"]["expectations"]
            used |= {call.get("fixture") for call in calls}
            if not changed.isdisjoint([verdict["subject"], *verdict["nodes"]]):
                return True
        return not names.isdisjoint(used)


def _states(session: Session) -> dict[str, object]:
    """By unique id, a value that differs whenever that part of the project has changed."""
    manifest, config = session.manifest, session.config
    states: dict[str, object] = {
        "project": (config.vars.to_dict(), config.credentials, config.dispatch)
    }
    states |= {unique_id: macro.macro_sql for unique_id, macro in manifest.macros.items()}
    states |= {
        unique_id: (test.checksum, test.depends_on.nodes)
        for unique_id, test in manifest.unit_tests.items()
    }
    states |= {
        unique_id: (each.relation_name, each.columns, each.config)
        for unique_id, each in manifest.sources.items()
    }
    disabled: list[Node] = [
        node
        for nodes in manifest.disabled.values()
        for node in nodes
        if node.resource_type == "seed"
    ]
    for node in [*manifest.nodes.values(), *disabled]:
        state = (node.checksum, node.raw_code, node.config, node.columns, node.original_file_path)
        states[node.unique_id] = (state, states.get(node.unique_id))
    return states


def _callers(session: Session, changed: set[str]) -> set[str]:
    """The macros and nodes that reach a changed macro."""
    macros = session.manifest.macros
    if not any(unique_id.startswith("macro.") for unique_id in changed):
        return set()
    calls = networkx.DiGraph()
    for each in [*macros.values(), *session.manifest.nodes.values()]:
        calls.add_edges_from((macro, each.unique_id) for macro in each.depends_on.macros)
    return {
        caller for macro in changed & set(calls) for caller in networkx.descendants(calls, macro)
    }
