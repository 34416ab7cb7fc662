"""Renders models against a target that may only be read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, tzinfo
from typing import Any

from dbt.clients.jinja import get_rendered
from dbt.config.profile import read_profile
from dbt.config.renderer import ProfileRenderer
from dbt.context.providers import generate_runtime_model_context
from dbt_common.invocation import reset_invocation_id

from dbt_understudy.dbt_api.session import Node, Session


def default_target(session: Session) -> str:
    """The target that the profile uses when none is named."""
    config = session.config
    profile = read_profile(config.args.PROFILES_DIR)[config.profile_name]
    renderer = ProfileRenderer(config.cli_vars)
    return str(renderer.render_value(profile.get("target", "default")))


def has_package(session: Session) -> bool:
    """Whether the project has installed the macros, which a session otherwise lends it."""
    folder = session.root / session.config.packages_install_path
    return any(folder.glob("*/macros/mock_this.sql"))


def new_invocation() -> None:
    """Give what renders from now on another `invocation_id`, as the next dbt command would."""
    reset_invocation_id()


def relation_of(session: Session, node: Node) -> str:
    """SQL: what `ref` or `source` gives for this node."""
    if node.resource_type != "source" and node.is_ephemeral_model:
        return str(session.adapter.Relation.create_ephemeral_from(node))
    return str(session.adapter.Relation.create_from(session.config, node))


def follow_state(session: Session) -> None:
    """Point every node at the relation that the manifest of `--state` records for it."""
    state = session._task._get_previous_state()
    assert state is not None
    for nodes, recorded in (
        (session.manifest.nodes, state.nodes),
        (session.manifest.sources, state.sources),
    ):
        for unique_id in nodes.keys() & recorded.keys():
            node: Node = nodes[unique_id]
            there = recorded[unique_id]
            name = "identifier" if node.resource_type == "source" else "alias"
            for part in ("database", "schema", name):
                setattr(node, part, getattr(there, part))


def render(
    session: Session, node: Node, target_name: str, now: datetime | None, *, incremental: bool
) -> tuple[str, set[str]]:
    """The node's SQL as a test on `target_name` sees it, and the relations that it asks for."""
    relations: set[str] = set()

    def noted(resolve: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            relation = resolve(*args, **kwargs)
            relations.add(str(relation))
            return relation

        return wrapper

    with session.connected():
        context = generate_runtime_model_context(node, session.config, session.manifest)
        context["flags"].WHICH = "run"
        context["target"] = {**context["target"], "name": target_name, "target_name": target_name}
        context |= {"is_incremental": lambda: incremental, "print": lambda message: ""}
        context |= {
            "ref": noted(context["builtins"]["ref"]),
            "source": noted(context["builtins"]["source"]),
        }
        if now:
            context["run_started_at"] = now.replace(tzinfo=UTC)
            context["modules"]["datetime"] |= _frozen_classes(now)
        return str(get_rendered(node.raw_code, context, node)), relations


def _frozen_classes(now: datetime) -> dict[str, type]:
    def at(tz: tzinfo | None = None) -> datetime:
        return now.replace(tzinfo=UTC).astimezone(tz) if tz else now

    clock = dict.fromkeys(("now", "utcnow", "today"), staticmethod(at))
    return {
        "datetime": type("datetime", (datetime,), clock),
        "date": type("date", (date,), {"today": staticmethod(now.date)}),
    }


@contextmanager
def vet_statements(session: Session, vet: Callable[[str], str]) -> Iterator[None]:
    """Pass every statement through `vet` before it runs, those of a model's own `run_query` too."""
    connections = session.adapter.connections

    def vetted(run: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(sql: str, *args: Any, **kwargs: Any) -> Any:
            return run(vet(sql), *args, **kwargs)

        return wrapper

    # SQL adapters pass everything through `add_query`; BigQuery's has `raw_execute` in its place.
    name = "add_query" if hasattr(connections, "add_query") else "raw_execute"
    setattr(connections, name, vetted(getattr(connections, name)))
    try:
        yield
    finally:
        delattr(connections, name)
