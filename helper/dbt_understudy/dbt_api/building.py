"""Builds and tests exact sets of nodes in an open session, under a renamed schema."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, override

from dbt import selected_resources
from dbt.cli import requires
from dbt.cli.flags import Flags
from dbt.cli.main import cli
from dbt.flags import set_flags
from dbt.graph import Graph, GraphQueue, UniqueId
from dbt.task.build import BuildTask

from dbt_understudy.dbt_api.failures import as_understudy_error, message_of
from dbt_understudy.dbt_api.session import Node, Session
from dbt_understudy.options import DbtOptions

_FLAGS = ["--log-level=none", "--log-level-file=none", "--no-write-json", "--no-fail-fast"]


@dataclass(frozen=True)
class Outcome:
    """What became of a node or a hook. `status` is dbt's."""

    node: Node
    status: str
    message: str
    seconds: float


@contextmanager
def renamed_schema(rename: Callable[[str], str], env: dict[str, str]) -> Iterator[None]:
    """Sessions that open in here see `env`, and their target's schema renamed."""
    load_profile, before = requires.load_profile, {name: os.environ.get(name) for name in env}

    def load_renamed(*args: Any) -> Any:
        profile = load_profile(*args)
        profile.credentials.schema = rename(profile.credentials.schema)
        return profile

    requires.load_profile = load_renamed  # type: ignore[assignment]
    os.environ.update(env)
    try:
        yield
    finally:
        requires.load_profile = load_profile
        for name, value in before.items():
            del os.environ[name]
            if value is not None:
                os.environ[name] = value


def move(session: Session, node: Node, database: str | None, schema: str) -> None:
    """Put a parsed node in another schema."""
    node.database, node.schema = database, schema
    if getattr(node, "relation_name", None):
        node.relation_name = str(session.adapter.Relation.create_from(session.config, node))


def stop_deferring(session: Session, nodes: Collection[Node]) -> None:
    """From now on, `ref` gives these nodes' own relations."""
    for node in nodes:
        is_function = node.resource_type == "function"
        setattr(node, "defer_function" if is_function else "defer_relation", None)
    # dbt keeps an ephemeral model's SQL once compiled, and with it the deferred relations.
    compiled: list[Node] = [it for it in session.manifest.nodes.values() if it.is_ephemeral_model]
    for node in compiled:
        node.compiled, node.extra_ctes_injected, node.extra_ctes = False, False, []


def run_nodes(
    session: Session,
    options: DbtOptions,
    command: str,
    nodes: Collection[Node],
    report: Callable[[Outcome], None],
) -> None:
    """`dbt build` or `dbt test` on just these nodes. The others are deferred to production."""
    if not nodes:
        return
    session.disconnect()
    own = session.config.args
    options = replace(options, defer=True, select=(), exclude=(), selector=None)
    args = [command, *options.to_args(), *_FLAGS, "--favor-state"]
    with as_understudy_error(), cli.make_context("dbt", args.copy()) as root:
        root.obj = {"dbt_runner_command_args": args}
        session.config.args = Flags(cli.commands[command].make_context(command, args[1:], root))
        set_flags(session.config.args)
        try:
            _Task(session, nodes, report).run()  # type: ignore[no-untyped-call]
        finally:
            session.config.args = own
            set_flags(own)


class _Task(BuildTask):
    """Takes the session's graph and deferral as they are. dbt would work them out again."""

    def __init__(
        self, session: Session, nodes: Collection[Node], report: Callable[[Outcome], None]
    ) -> None:
        super().__init__(session.config.args, session.config, session.manifest)
        self._dag, self._report = session.dag, report
        self._ids = {UniqueId(node.unique_id) for node in nodes}

    @override
    def compile_manifest(self) -> None:
        self.graph = Graph(self._dag)

    @override
    def defer_to_manifest(self) -> None:
        pass

    @override
    def get_graph_queue(self) -> GraphQueue:
        assert self.graph and self.manifest
        selected_resources.set_selected_resources(self._ids)
        return GraphQueue(self.graph.get_subset_graph(self._ids).graph, self.manifest, self._ids)

    @override
    def _handle_result(self, result: Any) -> None:
        super()._handle_result(result)
        if not result.node.is_ephemeral_model or result.status == "error":
            self._tell(result)

    @override
    def task_end_messages(self, results: Any) -> None:
        """Hooks pass through no queue."""
        for result in results:
            if result.node.resource_type == "operation" and result.status == "error":
                self._tell(result)

    def _tell(self, result: Any) -> None:
        message = message_of(Exception(result.message or ""))
        self._report(Outcome(result.node, str(result.status), message, result.execution_time))
