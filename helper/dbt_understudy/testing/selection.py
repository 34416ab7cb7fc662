"""Which tests are unit tests."""

from dbt_understudy.dbt_api import Node, Session

TAG = "unit_testing"


def unit_tests(session: Session, everything: bool = False) -> list[Node]:
    """Our tests and dbt's own: those that the session selects, or all that the project has."""
    manifest = session.manifest
    if everything:
        nodes = [*manifest.nodes.values(), *manifest.unit_tests.values()]
    else:
        nodes = session.selected("test", "unit_test")
    return [node for node in nodes if is_native(node) or is_ours(node)]


def is_native(node: Node) -> bool:
    return bool(node.resource_type == "unit_test" and node.config.enabled)


def is_ours(node: Node) -> bool:
    return node.resource_type == "test" and TAG in node.tags
