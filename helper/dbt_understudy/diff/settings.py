"""What to compare: the command's flags over each model's `meta.datafold.datadiff`."""

from dataclasses import dataclass, replace
from typing import Any, Self

from dbt_understudy.dbt_api import Node
from dbt_understudy.errors import UnderstudyError


@dataclass(frozen=True)
class Settings:
    key: tuple[str, ...] = ()
    where: str | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    precision: int | None = None
    #: How many rows of each sort (removed, added, changed) to fetch.
    samples: int = 5

    def for_model(self, node: Node) -> Self:
        own: Any = meta_of(node)
        for name in ("datafold", "datadiff"):
            own = own.get(name) or {}
            if not isinstance(own, dict):
                raise UnderstudyError(
                    f"meta.datafold.datadiff of {node.name} must be a mapping, with any of"
                    " filter, include_columns and exclude_columns."
                )
        where = self.where or own.get("filter")
        settings = replace(self, where=None if where is None else str(where).strip() or None)
        if self.include:
            return settings
        return replace(
            settings,
            include=names_in(own.get("include_columns")),
            exclude=names_in(own.get("exclude_columns")),
        )


def meta_of(entry: Any) -> dict[str, Any]:
    """A model's or a column's meta, whether or not it stands under `config`."""
    return {**entry.meta, **(entry.config.meta or {})}


def names_in(value: object) -> tuple[str, ...]:
    """Column names, given as a list or with commas between them."""
    items = value if isinstance(value, list | tuple) else [value] if value else []
    return tuple(name.strip() for item in items for name in str(item).split(",") if name.strip())
