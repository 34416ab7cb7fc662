"""dbtmock's JSON definitions, as tests and fixtures."""

import csv
import difflib
import io
import json
import re
from pathlib import Path
from typing import Any

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.files import write_all
from dbt_understudy.tables import csv_text

_TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])')
# The engine knows BigQuery's other type names; this one has a narrower meaning elsewhere.
_NUMERIC = re.compile(r"\b(numeric|decimal)\b(?!\s*\()")


def import_suite(session: Session, folder: Path, output: Path | None) -> list[Path]:
    """Writes every test and fixture or, if one definition is wrong, none. Returns the new files."""
    definitions = sorted((session.root / folder).rglob("*.json"))
    if not definitions:
        raise UnderstudyError(f"There is no .json file in {session.root / folder}. Check --tests.")
    tests = session.root / (output or Path(session.config.test_paths[0], "unit"))
    files: dict[Path, str] = {}
    for path in definitions:
        try:
            converted = _convert(session, _definition(path), tests)
            for taken in converted.keys() & files.keys():
                raise UnderstudyError(f"another definition also gives {taken.name}; rename one")
        except (UnderstudyError, ValueError, OSError, csv.Error) as error:
            raise UnderstudyError(f"{path}: {error}. Nothing was written.") from error
        files |= converted
    new = {path: text for path, text in files.items() if not _holds(path, text)}
    for path in filter(Path.exists, new):
        raise UnderstudyError(f"{path} exists and differs: move it away. Nothing was written.")
    write_all(new)
    return list(new)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def _definition(path: Path) -> dict[str, Any]:
    text = _TRAILING_COMMA.sub(lambda found: found[1] or " ", path.read_text(encoding="utf-8-sig"))
    definition = json.loads(text)
    _require(definition, "the definition", name=str, model=str, mocks=dict, output=dict)
    for where, rows in [*definition["mocks"].items(), ("output", definition["output"])]:
        _require(rows, where, filepath=str)
        _require({"types": rows.get("types") or {}}, where, types=dict)
    return dict(definition)


def _require(value: Any, where: str, **keys: type) -> None:
    for key, kind in keys.items():
        if not (isinstance(value, dict) and isinstance(value.get(key), kind)):
            wanted = "a string" if kind is str else "an object"
            raise UnderstudyError(f'{where} needs "{key}", {wanted}')


def _convert(session: Session, definition: dict[str, Any], tests: Path) -> dict[Path, str]:
    name = re.sub(r"\W+", "_", definition["name"]).strip("_").lower() or "test"
    fixtures = session.root / session.config.seed_paths[0] / "fixtures" / name
    subject = _node(session, definition["model"])
    opening = _call("unit_test", subject.name, definition["name"], **_qualifiers(session, subject))
    lines, files = [f"{{% call {opening} %}}"], {}

    def add(macro: str, rows: dict[str, Any], suffix: str, *names: str, **named: Any) -> None:
        fixture = f"{name}__{re.sub(r'\W+', '_', suffix)}"
        files[fixtures / f"{fixture}.csv"] = _fixture(session.root / rows["filepath"])
        lines.append(f"  {{{{ {_call(macro, *names, fixture=fixture, **named)} }}}}")

    for unique_id, rows in definition["mocks"].items():
        node = _node(session, unique_id)
        types = {column: _type(str(kind)) for column, kind in (rows.get("types") or {}).items()}
        suffix = unique_id.split(".", 1 if _qualifiers(session, node) else 2)[-1]
        if node.resource_type == "source":
            add("mock_source", rows, suffix, node.source_name, node.name, types=types)
        else:
            add("mock_ref", rows, suffix, node.name, types=types, **_qualifiers(session, node))
    # Expected values are read by the model's own types, so the output's are not needed.
    add("expect_rows", definition["output"], "expected")
    return files | {tests / f"{name}.sql": "\n".join([*lines, "{% endcall %}\n"])}


def _node(session: Session, unique_id: str) -> Node:
    nodes = {**session.manifest.nodes, **session.manifest.sources}
    if unique_id not in nodes:
        near = "".join(
            f"; did you mean {n}" for n in difflib.get_close_matches(unique_id, nodes, 1)
        )
        raise UnderstudyError(f"the project has no node {unique_id}{near}")
    return nodes[unique_id]


def _qualifiers(session: Session, node: Node) -> dict[str, Any]:
    package = node.package_name if node.package_name != session.config.project_name else None
    named = {"package": package, "version": getattr(node, "version", None)}
    return {name: value for name, value in named.items() if value is not None}


def _type(name: str) -> str:
    return _NUMERIC.sub("decimal(38,9)", name.lower())


def _call(macro: str, *names: str, **named: Any) -> str:
    """Python's `repr` of a string or a dict is also a Jinja literal."""
    arguments = [*map(repr, names), *(f"{k}={v!r}" for k, v in named.items() if v != {})]
    return f"understudy.{macro}({', '.join(arguments)})"


def _fixture(path: Path) -> str:
    """dbtmock reads every empty cell as NULL, quoted or not, and every other cell as it stands."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UnderstudyError(f"{path} is not UTF-8; save it as UTF-8") from error
    header, *rows = [row for row in csv.reader(io.StringIO(text)) if row] or [[]]
    if (len(header) < 2 and not all(len(row) == 1 for row in rows)) or re.search(
        "[;|\t]", "".join(header)
    ):
        return text  # Not a file that dbtmock reads; the engine does, or says why not.
    return csv_text([name.strip() for name in header], [[cell or None for cell in r] for r in rows])
