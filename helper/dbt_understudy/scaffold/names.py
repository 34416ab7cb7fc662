"""Refuses an option that names nothing. A misspelt `--mask` would otherwise leak its column."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import suppress

import networkx

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.scaffold.chain import models_between
from dbt_understudy.scaffold.inputs import Field, Settings, label_of, names_node
from dbt_understudy.scaffold.masking.policy import is_named
from dbt_understudy.scaffold.warehouse import Warehouse


def check_names(warehouse: Warehouse, nodes: list[Node], settings: Settings) -> None:
    session = warehouse.session
    if settings.through:
        ids = {each for node in nodes for each in networkx.ancestors(session.dag, node.unique_id)}
        _check_nodes("--through", settings.through, "ancestor", list(map(session.node, ids)))
    for name, condition in settings.where:
        if not warehouse.only_reads(f"select {condition}"):
            raise UnderstudyError(
                f"--where for {name} must be one SQL condition, with its quotes closed."
            )
    if not (settings.where or settings.keep or settings.mask):
        return
    mocked = {each.unique_id: each for node in nodes for each in _inputs(session, node, settings)}
    _check_nodes("--where", [name for name, _ in settings.where], "input", list(mocked.values()))

    fields: list[Field] = []
    for node in mocked.values():
        with suppress(UnderstudyError):  # The models that read it will say so.
            fields += [Field(warehouse.input(node), name) for name in warehouse.input(node).columns]
    for option, names in (("--keep", settings.keep), ("--mask", settings.mask)):
        for name in names:
            if fields and not any(is_named(field, [name]) for field in fields):
                known = [
                    f"{f.input.label}.{f.column.name}" if "." in name else f.column.name
                    for f in fields
                ]
                raise _unknown(option, name, "column of an input", known)


def _inputs(session: Session, subject: Node, settings: Settings) -> Iterator[Node]:
    running, reached = models_between(session, subject, settings), [subject]
    for node in reached:
        for parent in map(session.node, node.depends_on.nodes):
            if parent.unique_id not in running:
                yield parent
            elif not any(parent is each for each in reached):
                reached.append(parent)


def _check_nodes(option: str, names: Iterable[str], role: str, nodes: list[Node]) -> None:
    for name in names:
        if not any(names_node(name, node) for node in nodes):
            raise _unknown(option, name, role, [label_of(node) for node in nodes])


def _unknown(option: str, name: str, role: str, known: list[str]) -> UnderstudyError:
    nearest = difflib.get_close_matches(name, known, 1, 0.3)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return UnderstudyError(
        f"{option} names '{name}', which is no {role} of the selected models.{hint}"
    )
