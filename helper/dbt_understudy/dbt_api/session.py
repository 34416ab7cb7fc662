"""A parsed dbt project and its warehouse connection, held in this process."""

import contextvars
import dataclasses
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import networkx
from dbt.adapters.factory import get_adapter
from dbt.cli import requires
from dbt.cli.main import cli
from dbt.compilation import Linker
from dbt.context.providers import generate_runtime_macro_context
from dbt.contracts.graph.manifest import Manifest
from dbt.graph import Graph
from dbt.task.test import TestTask
from dbt_common.clients.jinja import catch_jinja
from dbt_common.events.contextvars import task_contextvars
from dbt_common.exceptions import DbtBaseException
from dotenv import find_dotenv, load_dotenv

from dbt_understudy.dbt_api.direct import with_direct_macros
from dbt_understudy.dbt_api.failures import as_understudy_error, name_unreadable_files
from dbt_understudy.dbt_api.package import PACKAGE, lend_macros
from dbt_understudy.dbt_api.turns import taking_turns
from dbt_understudy.options import DbtOptions

#: A model, snapshot, seed, source or test of dbt's manifest.
type Node = Any

# A session logs nothing: dbt's debug log holds every statement, and with it warehouse values.
_SILENT = ["--log-level=none", "--log-level-file=none", "--no-write-json"]


@contextmanager
def open_session(options: DbtOptions, *flags: str) -> Iterator[Session]:
    """Parse the project for one target. `flags` are further flags of `dbt test`.

    dbt keeps its flags and adapter in globals, so only one session may be open at a time. It
    writes no manifest, run results or log, and connects only when it first runs a statement.
    """
    load_dotenv(find_dotenv(usecwd=True))
    args = ["test", *options.to_args(), *_SILENT, *flags]
    with ExitStack() as stack:
        # Nor may a driver log: pyspark prints errors, with the values that they quote.
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable()
        with as_understudy_error():
            root = stack.enter_context(cli.make_context("dbt", args.copy()))
            root.obj = {"dbt_runner_command_args": args}
            ctx = stack.enter_context(cli.commands["test"].make_context("test", args[1:], root))
            _configure(ctx)
            session = Session(ctx)
        stack.enter_context(task_contextvars(project_root=str(session.root)))
        stack.callback(session.disconnect)
        yield session


def _configure(ctx: click.Context) -> None:
    """Run dbt's own steps from flags to runtime config, which leave it in `ctx.obj`."""
    steps: list[Any] = [requires.preflight, requires.profile, requires.project]
    for step in [*steps, requires.runtime_config]:
        step(lambda _: None)(ctx)


class Session:
    """Selects nodes, calls the package's macros and runs SQL, through dbt's own adapter."""

    def __init__(self, ctx: click.Context) -> None:
        self.config: Any = ctx.obj["runtime_config"]
        self.root = Path(self.config.project_root).resolve()
        if getattr(self.config.credentials, "method", None) == "session":
            # dbt-spark starts a Spark that logs to this terminal, and its errors quote values.
            self.config.credentials.server_side_parameters["spark.log.level"] = "OFF"
        with name_unreadable_files(self.config):
            requires.setup_manifest(ctx, write=False)
        self.adapter: Any = get_adapter(self.config)
        self._adopt(ctx.obj["manifest"])

    def _adopt(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self._task = TestTask(self.config.args, self.config, manifest)
        self._task.defer_to_manifest()
        lend_macros(self.config, manifest)

    @cached_property
    def dag(self) -> networkx.DiGraph:
        """The unique ids of all nodes, with an edge from each parent to its child."""
        linker = Linker()
        linker.link_graph(self.manifest)
        return linker.graph

    def node(self, unique_id: str) -> Node:
        return self.manifest.expect(unique_id)

    def selected(self, *resource_types: str) -> list[Node]:
        """The nodes of these types that the session's options select, parents first."""
        self._task.graph = Graph(self.dag)
        selector = self._task.get_node_selector()
        selector.resource_types = set(resource_types)  # type: ignore[arg-type]
        with as_understudy_error():
            ids = selector.get_selected(self._task.get_selection_spec())
        ordered = networkx.lexicographical_topological_sort(self.dag)
        return [self.node(unique_id) for unique_id in ordered if unique_id in ids]

    def macro(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call a macro of the package, in a context of its own."""
        macro = self.manifest.macros[f"macro.{PACKAGE}.{name}"]
        anchor = dataclasses.replace(macro, package_name=self.config.project_name)
        context = generate_runtime_macro_context(anchor, self.config, self.manifest, None)
        with self.connected(), catch_jinja():
            macros = with_direct_macros(context, self.manifest)[PACKAGE]
            return getattr(macros, name)(*args, **kwargs)

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        """The rows of one statement."""
        # DuckDB raises some errors only as rows are fetched, which dbt does not guard.
        with self.connected(), self.adapter.connections.exception_handler(sql):
            _, table = self.adapter.execute(sql, fetch=True)
        return [tuple(row) for row in table.rows]

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Use this thread's connection, which stays open. dbt's errors become ours."""
        with as_understudy_error():
            connection = self.adapter.connections.set_connection_name("understudy")
            try:
                yield
            except DbtBaseException:
                # Postgres refuses every statement after a failed one, so start afresh.
                self.adapter.connections.close(connection)
                raise

    def each[T, R](
        self, work: Callable[[T], R], items: Iterable[T], *, ahead: int = 0
    ) -> Iterator[R]:
        """`map`, with as many items in the warehouse at once as the profile or `--threads` allows.

        `ahead` further items are prepared meanwhile: each awaits a turn at its first statement.
        """
        if self.config.threads + ahead == 1:
            yield from map(work, items)
            return
        context = contextvars.copy_context()
        pool = ThreadPoolExecutor(self.config.threads + ahead)
        try:
            with taking_turns(self.adapter, self.config.threads, work) as work_in_turn:
                yield from pool.map(lambda item: context.copy().run(work_in_turn, item), items)
        finally:
            pool.shutdown(cancel_futures=True)

    def disconnect(self) -> None:
        """Close every connection, and so free a DuckDB file. The next statement reconnects."""
        self.adapter.cleanup_connections()
        if hasattr(self.adapter.connections, "close_all_connections"):
            # dbt-duckdb keeps the file open until the process ends.
            self.adapter.connections.close_all_connections()
