"""What a run builds and tests, and where."""

from dataclasses import dataclass

from dbt_understudy.ci.branch import Branch
from dbt_understudy.dbt_api import Manifest, Node, Session
from dbt_understudy.dbt_api.building import move
from dbt_understudy.testing.selection import is_ours

DEFAULT_SELECTION = "state:modified+"
SKIP_TAG = "skip-ci"


@dataclass(frozen=True)
class Plan:
    #: Models, seeds, snapshots and functions, parents first.
    build: list[Node]
    tests: list[Node]
    #: Selected, but tagged `skip-ci`.
    skipped: list[Node]

    @property
    def written(self) -> list[Node]:
        """The nodes that make something in the warehouse. A test does, if it stores failures."""
        return [
            it for it in self.build + self.tests if it.is_relational and not it.is_ephemeral_model
        ]


def place_nodes(session: Session, branch: Branch, production: Manifest) -> None:
    """Mend what the renaming of the target's schema did beyond its purpose.

    A source that is named after `target.schema` is still production's. A custom schema can make a
    name too long.
    """
    prefix = branch.prefix
    for unique_id, source in session.manifest.sources.items():
        if prefix in source.schema.lower() and (old := production.sources.get(unique_id)):
            move(session, source, old.database, old.schema)
    nodes = [*session.manifest.nodes.values(), *session.manifest.functions.values()]
    fitted = {
        it: branch.schema(it) for it in {node.schema for node in nodes} if it.startswith(prefix)
    }
    for node in nodes:
        if fitted.get(node.schema, node.schema) != node.schema:
            move(session, node, node.database, fitted[node.schema])


def make_plan(session: Session) -> Plan:
    selected = session.selected("model", "seed", "snapshot", "function", "test")
    nodes = [node for node in selected if node.resource_type != "test"]
    build = [node for node in nodes if SKIP_TAG not in node.tags]
    skipped = [node for node in nodes if SKIP_TAG in node.tags]
    built, left = ({node.unique_id for node in some} for some in (build, skipped))
    tests = [
        test
        for test in selected
        if test.resource_type == "test"
        and not (SKIP_TAG in test.tags or is_ours(test))
        and (built.intersection(test.depends_on.nodes) or left.isdisjoint(test.depends_on.nodes))
    ]
    return Plan(build, tests, skipped)
