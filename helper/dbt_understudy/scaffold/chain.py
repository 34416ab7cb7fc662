"""Renders the models that a test runs, and so finds the nodes that it must mock."""

import re
from dataclasses import dataclass, field
from datetime import datetime

import networkx

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.production import relation_of
from dbt_understudy.scaffold.analysis.query import check_tables
from dbt_understudy.scaffold.clock import SQL_CLOCK
from dbt_understudy.scaffold.inputs import Input, NoTest, Settings, label_of, names_node
from dbt_understudy.scaffold.warehouse import QueryFailed, Warehouse


@dataclass
class Chain:
    #: The models that run, parents first and the subject last; and their SQL by relation.
    nodes: list[Node] = field(default_factory=list)
    models: dict[str, str] = field(default_factory=dict)
    #: The selects that they run while they render.
    statements: list[str] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.models.values())


def render_chain(
    warehouse: Warehouse,
    subject: Node,
    settings: Settings,
    now: datetime | None,
    *,
    incremental: bool = False,
) -> Chain:
    session, chain = warehouse.session, Chain()
    running = models_between(session, subject, settings)

    def visit(node: Node) -> None:
        if getattr(node, "language", "sql") != "sql":
            raise NoTest(f"{label_of(node)} is a Python model; test it under the unit-test target")
        try:
            found = warehouse.render(node, now, incremental=incremental and node is subject)
        except QueryFailed as error:
            raise QueryFailed(
                f"{label_of(node)} does not render on the target '{session.config.target_name}'"
                f" ({error}). `dbt compile` there shows the whole error."
            ) from None
        # What a model reads can differ from what it seemed to while dbt parsed it.
        parents = {
            relation: parent
            for parent in (
                *session.manifest.sources.values(),
                *map(session.node, node.depends_on.nodes),
            )
            if parent.resource_type != "function"
            and (relation := warehouse.relation(parent)) in found.relations
        }
        # A table that the code spells out in full is not mocked, though a ref gives the same name.
        code = re.sub(r'(?s)--[^\n]*|\{#.*?#\}|/\*.*?\*/|["`]', "", node.raw_code).lower()
        mocked = [
            relation
            for relation in (*parents, relation_of(session, node))
            if not re.search(rf"\b{re.escape(re.sub('["`]', '', relation).lower())}\b", code)
        ]
        for statement in (found.sql, *found.statements):
            check_tables(statement, mocked, warehouse.dialect)
        for relation, parent in parents.items():
            if parent.unique_id not in running:
                chain.inputs.append(warehouse.input(parent))
            elif relation not in chain.models:
                visit(parent)
        chain.nodes.append(node)
        chain.models[relation_of(session, node)] = found.sql
        # Those that name no input are dbt's own look-ups in the catalog, unless they ask the time.
        chain.statements += [
            each
            for each in found.statements
            if SQL_CLOCK.search(each) or any(r in each for r in parents)
        ]

    visit(subject)
    chain.inputs = sorted(set(chain.inputs), key=lambda each: each.label)
    return chain


def models_between(session: Session, subject: Node, settings: Settings) -> set[str]:
    """The ancestors that a test runs, if it reaches them, rather than mocks."""
    ancestors = [session.node(each) for each in networkx.ancestors(session.dag, subject.unique_id)]
    below: set[str] = set()
    for node in ancestors:
        if any(names_node(name, node) for name in settings.through):
            below |= networkx.descendants(session.dag, node.unique_id)
    return {
        node.unique_id
        for node in ancestors
        if node.resource_type == "model"
        # An ephemeral model has no table to sample.
        and (node.is_ephemeral_model or node.unique_id in below or settings.fixture_target)
    }
