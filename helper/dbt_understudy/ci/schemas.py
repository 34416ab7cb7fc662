"""The schemas of a branch that exist in the warehouse."""

from collections.abc import Callable
from typing import NamedTuple

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.relations import list_schemas


class Schema(NamedTuple):
    database: str | None
    name: str

    def __str__(self) -> str:
        return ".".join(filter(None, self))


def find_schemas(
    session: Session, nodes: list[Node], wanted: Callable[[str], bool]
) -> list[Schema]:
    """Looks in the target's database, and in each other that one of the nodes builds in."""
    databases = {node.database for node in nodes if node.is_relational and wanted(node.schema)}
    databases.add(session.config.credentials.database)
    return [
        Schema(database, name)
        for database in sorted(databases, key=str)
        for name in list_schemas(session, database)
        if wanted(name)
    ]
