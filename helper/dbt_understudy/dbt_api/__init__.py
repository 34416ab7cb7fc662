"""The only part of the helper that imports dbt's internals."""

from dbt.contracts.graph.manifest import Manifest

from dbt_understudy.dbt_api.session import Node, Session, open_session

__all__ = ["Manifest", "Node", "Session", "open_session"]
