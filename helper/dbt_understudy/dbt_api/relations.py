"""What the warehouse holds: its schemas, and the tables and views in them."""

import threading
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from dbt_understudy.dbt_api.session import Node, Session


class Location(NamedTuple):
    database: str | None
    schema: str
    name: str

    @classmethod
    def of(cls, node: Node) -> Self:
        return cls(node.database, node.schema, node.alias)

    @property
    def parts(self) -> list[str]:
        return [part for part in self if part]

    def __str__(self) -> str:
        return ".".join(self.parts)


class Catalog:
    """Finds relations, listing each schema once. Threads may share it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._schemas: dict[tuple[str | None, str], list[Any]] = {}

    def find(self, location: Location) -> str | None:
        """The relation as SQL. Letter case only decides between several that match."""
        matches = [
            relation
            for relation in self.relations(location.database, location.schema)
            if relation.identifier.lower() == location.name.lower()
        ]
        matches.sort(key=lambda it: (it.schema != location.schema, it.identifier != location.name))
        return str(matches[0]) if matches else None

    def relations(self, database: str | None, schema: str) -> list[Any]:
        with self._lock:
            if (database, schema) not in self._schemas:
                self._schemas[database, schema] = self._list(database, schema)
            return self._schemas[database, schema]

    def _list(self, database: str | None, schema: str) -> list[Any]:
        session = self._session
        own = session.config.credentials.database
        if database and own and database.lower() == own.lower():
            database = own
        with session.connected():
            found = session.adapter.list_relations_without_caching(
                _schema(session, database, schema)
            )
        # Some adapters match the name as a pattern, in which `_` stands for any character.
        return [relation for relation in found if relation.schema.lower() == schema.lower()]


def list_schemas(session: Session, database: str | None) -> list[str]:
    """dbt names the database as SQL does, which dbt-duckdb's query then fails to match."""
    quoted = database and str(_schema(session, database, None))
    with session.connected():
        return sorted(
            session.adapter.list_schemas(quoted) or session.adapter.list_schemas(database)
        )


def drop_schemas(session: Session, schemas: Iterable[tuple[str | None, str]]) -> None:
    for database, schema in schemas:
        with session.connected():
            session.adapter.drop_schema(_schema(session, database, schema))


def _schema(session: Session, database: str | None, schema: str | None) -> Any:
    return session.adapter.Relation.create(
        database=database, schema=schema, quote_policy=session.config.quoting
    ).without_identifier()
