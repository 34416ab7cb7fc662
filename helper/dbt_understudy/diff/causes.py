"""Which nodes' code changed, and which only lie below a change."""

from pathlib import Path

import networkx

from dbt_understudy import git
from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.state import modified
from dbt_understudy.diff.results import Cause


def find_causes(session: Session, *, has_state: bool) -> dict[str, Cause]:
    """By production's manifest, or else by git. Empty where neither can tell."""
    changed = modified(session) if has_state else _edited(session)
    if changed is None:
        return {}
    causes: dict[str, Cause] = {}
    for unique_id in networkx.topological_sort(session.dag):
        inherits = any(causes[it] != "unchanged" for it in session.dag.predecessors(unique_id))
        causes[unique_id] = (
            "changed" if unique_id in changed else "inherited" if inherits else "unchanged"
        )
    return causes


def _edited(session: Session) -> set[str] | None:
    """The nodes whose file, or that of a macro they reach, differs from the main branch's."""
    files = git.edited_files(session.root)
    if files is None:
        return None

    def is_edited(node: Node) -> bool:
        own = node.package_name == session.config.project_name
        return own and Path(node.original_file_path).as_posix() in files

    nodes = [*session.manifest.nodes.values(), *session.manifest.macros.values()]
    callers = networkx.DiGraph(
        (macro, it.unique_id) for it in nodes for macro in it.depends_on.macros
    )
    edited = {node.unique_id for node in nodes if is_edited(node)}
    return edited.union(*networkx.bfs_layers(callers, list(edited & set(callers))))
