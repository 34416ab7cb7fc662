"""Adds to a YAML file by splicing its text, so that every other byte stays as the user wrote it."""

import copy
import json
import re
from collections.abc import Sequence
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from dbt_understudy.errors import UnderstudyError


def load(text: str) -> dict[str, Any]:
    try:
        data = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise UnderstudyError(f"It is not valid YAML: {error}") from error
    if not isinstance(data, dict | None):
        raise UnderstudyError("It must hold keys with values, at its top level.")
    return data or {}


def value_at(data: Any, path: Sequence[str]) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def with_entry(text: str, path: Sequence[str], value: Any, *, replace: bool = False) -> str:
    """Set the key at `path`, unless it has a value and `replace` is false."""
    present = value_at(load(text), path)
    if present == value or (present is not None and not replace):
        return text
    return _checked(text, _set(text, path, value), path, value)


def with_item(text: str, path: Sequence[str], item: Any, *, first: bool = False) -> str:
    """Add to the list at `path`. A single value there becomes a list."""
    present = value_at(load(text), path)
    items = present if isinstance(present, list) else [] if present is None else [present]
    value = [item, *items] if first else [*items, item]
    node = _walk(text, path)[-1][1] if present else None
    if not isinstance(node, SequenceNode):
        changed = _set(text, path, value)
    elif node.flow_style:
        at = node.value[0].start_mark.index if first else node.value[-1].end_mark.index
        changed = _splice(text, at, at, f"{_flow(item)}, " if first else f", {_flow(item)}")
    else:
        dash = text.rindex("-", 0, node.value[0].start_mark.index)
        line = text.rfind("\n", 0, dash) + 1
        lines = _block([item], dash - line)
        changed = _splice(text, line, line, lines) if first else _after(text, node, lines)
    return _checked(text, changed, path, value)


def _walk(text: str, path: Sequence[str]) -> list[tuple[Node | None, Node | None]]:
    """The root, then the key and the value for each step of `path` that exists."""
    trail: list[tuple[Node | None, Node | None]] = [(None, yaml.compose(text, yaml.SafeLoader))]
    for key in path:
        node = trail[-1][1]
        pairs = (
            [p for p in node.value if p[0].value == key] if isinstance(node, MappingNode) else []
        )
        if not pairs:
            break
        trail.append(pairs[-1])
    return trail


def _set(text: str, path: Sequence[str], value: Any) -> str:
    trail = _walk(text, path)
    key, node = trail[-1]
    missing = path[len(trail) - 1 :]
    for name in reversed(missing):
        value = {name: value}
    if missing and isinstance(node, MappingNode) and node.value:
        if node.flow_style:
            at = node.value[-1][1].end_mark.index
            return _splice(text, at, at, f", {_flow(value)[1:-1]}")
        if key:
            return _after(text, node, _block(value, node.value[0][0].start_mark.column))
    if key is None or node is None:
        indent = node.start_mark.column if isinstance(node, MappingNode) else 0
        gap = "" if not text.strip() else "\n" if text.endswith("\n") else "\n\n"
        return _splice(text, len(text), len(text), gap + _block(value, indent))

    start, end = text.index(":", key.end_mark.index) + 1, _end(node)
    end = len(text[:end].rstrip()) if end > start else start
    parent = trail[-2][1]
    if _is_inline(value) or (isinstance(parent, MappingNode) and parent.flow_style):
        return _splice(text, start, end, f" {_flow(value)}")
    return _after(_splice(text, start, end, ""), key, _block(value, key.start_mark.column + 2))


def _end(node: Node) -> int:
    """Where the node's own text ends. A block's mark lies beyond the comments that follow it."""
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return int(node.end_mark.index)
    children = node.value if isinstance(node, SequenceNode) else [n for p in node.value for n in p]
    return max(map(_end, children))


def _after(text: str, node: Node, lines: str) -> str:
    at = text.find("\n", len(text[: _end(node)].rstrip())) + 1
    return _splice(text, at, at, lines) if at else _splice(text, len(text), len(text), f"\n{lines}")


def _splice(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + new.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[end:]


def _is_inline(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, str) and item.isidentifier() for item in value)
    return not isinstance(value, dict)


def _flow(value: Any) -> str:
    match value:
        case dict():
            return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in value.items()) + "}"
        case list():
            return f"[{', '.join(map(_flow, value))}]"
        case str() if re.fullmatch(r"[\w+./][\w./-]*", value) and yaml.safe_load(value) == value:
            return value
    return json.dumps(value, ensure_ascii=False)


def _block(value: Any, indent: int) -> str:
    margin = " " * indent
    if isinstance(value, list):
        return "".join(
            f"{margin}- {_block(item, indent + 2).lstrip()}" if isinstance(item, dict)
            else f"{margin}- {_flow(item)}\n"
            for item in value
        )  # fmt: skip
    return "".join(
        f"{margin}{_flow(key)}:"
        + (f" {_flow(each)}\n" if _is_inline(each) else f"\n{_block(each, indent + 2)}")
        for key, each in value.items()
    )


def _checked(before: str, after: str, path: Sequence[str], value: Any) -> str:
    """Anchors and merge keys can make a splice mean more than it should."""
    wanted = node = load(before)
    for key in path[:-1]:
        if not isinstance(node.get(key), dict | None):
            break
        node[key] = copy.copy(node.get(key)) or {}
        node = node[key]
    else:
        node[path[-1]] = value
        try:
            if yaml.safe_load(after) == wanted:
                return after
        except yaml.YAMLError:
            pass
    raise UnderstudyError(
        f"{' > '.join(path)} cannot be set without changing something else."
        f" Set it to {_flow(value)} by hand, and run this again."
    )
