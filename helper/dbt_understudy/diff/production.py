"""Where production keeps each model: by its manifest, by `vars.data_diff`, or by flags."""

from dataclasses import dataclass

from dbt_understudy.dbt_api import Manifest, Node, Session
from dbt_understudy.dbt_api.relations import Location
from dbt_understudy.dbt_api.state import render
from dbt_understudy.errors import UnderstudyError


@dataclass(frozen=True)
class Production:
    """`database` and `schema` are flags, which override the manifest and the vars."""

    manifest: Manifest | None = None
    database: str | None = None
    schema: str | None = None

    def check(self, session: Session) -> None:
        if not (self.manifest or self.database or self.schema or _configured(session)):
            raise UnderstudyError(
                "Nothing says where production is. Pass --state with its manifest, or"
                " --prod-schema, or add to dbt_project.yml:\n\n"
                "vars:\n  data_diff:\n    prod_schema: analytics"
            )

    def locate(self, session: Session, node: Node) -> Location | None:
        """None for a node of which production's manifest has no table."""
        if self.manifest:
            old = self.manifest.nodes.get(node.unique_id)
            if not old or not old.is_relational or old.is_ephemeral_model:
                return None
            database, schema, name = Location.of(old)
            return Location(self.database or database, self.schema or schema, name)
        configured = _configured(session)
        database = node.config.database or configured.get("prod_database") or node.database
        return Location(
            self.database or database, self.schema or _schema(node, configured), node.alias
        )


def _configured(session: Session) -> dict[str, str]:
    given = session.config.cli_vars.get("data_diff") or session.config.vars.to_dict().get(
        "data_diff"
    )
    if not isinstance(given or {}, dict):
        raise UnderstudyError(
            "vars.data_diff must be a mapping, with any of prod_database, prod_schema and"
            " prod_custom_schema."
        )
    return {
        name: render(session, str(value))
        for name, value in (given or {}).items()
        if value and name in ("prod_database", "prod_schema", "prod_custom_schema")
    }


def _schema(node: Node, configured: dict[str, str]) -> str:
    if fixed := node.config.get("target_schema"):
        return str(fixed)
    if node.config.schema and (pattern := configured.get("prod_custom_schema")):
        return pattern.replace("<custom_schema>", node.config.schema)
    if node.config.schema and "prod_schema" in configured:
        raise UnderstudyError(
            f"{node.name} has the custom schema '{node.config.schema}'. Pass --state, or say where"
            " production keeps those, in vars.data_diff:"
            f" `prod_custom_schema: {configured['prod_schema']}_<custom_schema>`."
        )
    return configured.get("prod_schema", node.schema)
