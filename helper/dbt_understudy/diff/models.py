"""The models to compare: those selected, or else those that the last dbt command built."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from dbt_understudy.dbt_api import Manifest, Node, Session, open_session
from dbt_understudy.dbt_api.state import load_state
from dbt_understudy.diff.last_run import TABLE_TYPES, LastRun
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.options import DbtOptions


@dataclass(frozen=True)
class Models:
    session: Session
    #: Production's manifest, with `--state`.
    state: Manifest | None
    nodes: list[Node]
    #: The unique ids of the nodes that the last command failed to build.
    unbuilt: list[str] = field(default_factory=list)


@contextmanager
def open_models(options: DbtOptions) -> Iterator[Models]:
    state, options = options.state, replace(options, state=None, defer=False)
    if options.select or options.selector:
        with open_session(options) as session:
            yield _selected(session, state)
        return
    # A default selector must not hide what was built.
    options = replace(options, select=("fqn:*",))
    with open_session(options) as session:
        run = LastRun.read(session)
        if run.repeat(options) == options:
            yield _selected(session, state, run)
            return
    with open_session(run.repeat(options)) as session:
        yield _selected(session, state, run)


def tables(nodes: list[Node]) -> list[Node]:
    return [it for it in nodes if it.resource_type in TABLE_TYPES and not it.is_ephemeral_model]


def _selected(session: Session, state: Path | None, run: LastRun | None = None) -> Models:
    manifest = load_state(session, state) if state else None
    nodes = tables(session.selected(*TABLE_TYPES))
    if run:
        nodes = run.built_of(nodes)
    if not nodes:
        raise UnderstudyError(
            "The selection holds no model, seed or snapshot with a table to compare."
        )
    return Models(session, manifest, nodes, run.failed if run else [])
