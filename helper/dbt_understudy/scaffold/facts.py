"""What the project's own files say: keys, personal columns, and the values that they spell."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from dbt_understudy.dbt_api import Manifest, Node

_QUOTED = (re.compile(r"'((?:[^'\n]|'')*)'"), re.compile(r'"([^"\n]*)"'))
# An apostrophe in a comment must not pair up with a later quote.
_COMMENT = re.compile(r"""('[^'\n]*'|"[^"\n]*")|--.*|\{#[\s\S]*?#\}|/\*[\s\S]*?\*/""")
_PII = ("pii", "contains_pii", "is_pii")


class Facts:
    def __init__(self, manifest: Manifest, variables: Any, packages: set[str]) -> None:
        """`packages` are those whose macros count as the project's own."""
        #: Each node's columns that have a `unique` test.
        self.unique: dict[str, set[str]] = defaultdict(set)
        #: Each `relationships` test, as child node, column, parent node, column.
        self.relationships: list[tuple[str, str, str, str]] = []
        #: The names of columns marked as personal, on any node: a column keeps its mark downstream.
        self.personal: set[str] = set()
        #: The text values that the project spells, in lower case, and every word of its code.
        self.values: set[str] = set()
        self.words: set[str] = set()

        self._spell_all(variables)
        for macro in manifest.macros.values():
            if macro.package_name in packages:
                self._read_code(macro.macro_sql)
        for node in [*manifest.nodes.values(), *manifest.sources.values()]:
            self.personal |= {
                name.lower() for name, column in getattr(node, "columns", {}).items()
                if is_personal(column)
            }  # fmt: skip
            if "unit_testing" in node.tags:
                continue  # What an earlier `--keep` wrote is not the project's own word.
            if metadata := getattr(node, "test_metadata", None):
                self._read_test(node, metadata.name, metadata.kwargs)
            else:
                self._read_code(getattr(node, "raw_code", ""))

    def spells(self, text: str) -> bool:
        """Case and padding aside, which tell nothing of a person."""
        return text.strip().lower() in self.values

    def has_words_of(self, text: str) -> bool:
        """Whether Jinja could have made this text from the project's own words."""
        return self.spells(text) or set(re.findall(r"\w+", text.lower())) <= self.words

    def _read_code(self, code: str) -> None:
        code = _COMMENT.sub(lambda found: found[1] or "", code).lower()
        self.words.update(re.findall(r"\w+", code))
        for pattern in _QUOTED:
            self.values.update(text.replace("''", "'").strip() for text in pattern.findall(code))

    def _spell_all(self, data: Any) -> None:
        for text in _scalars(data):
            self.values.add(text.strip().lower())
            self._read_code(text)

    def _read_test(self, test: Node, name: str, arguments: dict[str, Any]) -> None:
        self._spell_all(arguments)
        parents = test.depends_on.nodes
        column = str(arguments.get("column_name", "")).strip('"`').lower()
        # A test on a source has no attached node; the tested node is the last that it depends on.
        tested = test.attached_node or (parents[-1] if parents else None)
        if not tested or test.config.where:
            return
        if name == "unique":
            self.unique[tested].add(column)
        elif name == "relationships":
            parent = next((each for each in parents if each != tested), tested)
            field = str(arguments.get("field", "")).strip('"`').lower()
            self.relationships.append((tested, column, parent, field))


def is_personal(described: Any) -> bool:
    """Whether a node or a column has a `pii` tag or meta."""
    config = getattr(described, "config", None)
    tags = [*described.tags, *(getattr(config, "tags", None) or [])]
    meta = {**described.meta, **(getattr(config, "meta", None) or {})}
    return any(tag.lower() in _PII for tag in tags) or any(
        str(key).lower() in _PII and value for key, value in meta.items()
    )


def _scalars(data: Any) -> Iterator[str]:
    match data:
        case dict():
            yield from _scalars([*data, *data.values()])
        case list():
            for item in data:
                yield from _scalars(item)
        case None:
            pass
        case _:
            yield str(data)
