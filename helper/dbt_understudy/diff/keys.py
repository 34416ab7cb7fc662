"""The columns that identify a model's rows, as its project declares them."""

import re
from collections.abc import Iterator

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.diff.settings import meta_of, names_in

_TAG = "primary-key"
_STRING = re.compile(r"'(?:[^']|'')*'")


def declared_keys(session: Session, node: Node) -> list[tuple[str, ...]]:
    """Every key that the project names for the node, the most explicit first."""
    columns = node.columns.values()
    keys = [
        names_in(meta_of(node).get(_TAG)),
        tuple(column.name for column in columns if meta_of(column).get(_TAG, False) is not False),
        tuple(column.name for column in columns if _TAG in (*column.tags, *column.config.tags)),
        *(tuple(each.columns) for each in getattr(node, "constraints", []) if _is_primary(each)),
        tuple(column.name for column in columns if any(map(_is_primary, column.constraints))),
        _unique_key(node),
        *_tested_keys(session, node),
    ]
    return list(dict.fromkeys(key for key in keys if key))


def _is_primary(constraint: Node) -> bool:
    return bool(constraint.type == "primary_key")


def _unique_key(node: Node) -> tuple[str, ...]:
    given = node.config.get("unique_key")
    key = _columns_in(given) if isinstance(given, str) else names_in(given)
    if key and node.resource_type == "snapshot":
        return (*key, node.config.snapshot_meta_column_names.dbt_valid_from or "dbt_valid_from")
    return key


def _tested_keys(session: Session, node: Node) -> Iterator[tuple[str, ...]]:
    """Each uniqueness test is a key of its own. One that holds for all rows comes first."""
    tests = [
        test
        for child in session.dag.successors(node.unique_id)
        if getattr(test := session.node(child), "attached_node", None) == node.unique_id
    ]
    order = {name: position for position, name in enumerate(node.columns)}
    tests.sort(
        key=lambda it: (bool(it.config.where), order.get(it.column_name, len(order)), it.name)
    )
    for test in tests:
        arguments = test.test_metadata.kwargs
        if test.test_metadata.name == "unique":
            yield _columns_in(str(arguments.get("column_name", "")))
        elif test.test_metadata.name == "unique_combination_of_columns":
            yield names_in(arguments.get("combination_of_columns"))


def _columns_in(expression: str) -> tuple[str, ...]:
    """The columns of `a`, `a || '-' || b` or `concat(a, b)`."""
    bare = re.sub(r"(?i)^\s*(concat(_ws)?\s*)?\((.*)\)\s*$", r"\3", _STRING.sub("", expression))
    return names_in(bare.replace("||", ","))
