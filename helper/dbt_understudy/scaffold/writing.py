"""The files of a scaffolded test: fixtures, the record of their types, and the test."""

import hashlib
import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.files import write_all
from dbt_understudy.scaffold.cases import Case, address, as_dicts, fits_csv, mock_of
from dbt_understudy.scaffold.inputs import Table, label_of
from dbt_understudy.tables import csv_text

NOTICE = (
    "Written by `understudy scaffold`. It records what the model does today, right or wrong:"
    " review the expected rows before you rely on them."
)
_PROPERTIES = "_fixtures.yml"
#: Postgres cuts names at 63 bytes, and dbt adds a suffix while it loads a seed.
_LONGEST_NAME = 51


@dataclass(frozen=True)
class Layout:
    """Where a project keeps tests and fixtures."""

    root: Path
    project: str
    tests: Path
    fixtures: Path
    #: What keeps fixtures out of other targets, where dbt_project.yml does not yet.
    enabled: str | None

    @classmethod
    def of(cls, session: Session) -> Layout:
        root, config = session.root, session.config

        def own(paths: list[str], default: str) -> Path:
            """The first of the paths that lies in the project."""
            folders = [(root / path).resolve() for path in paths or [default]]
            return next((each for each in folders if each.is_relative_to(root)), folders[0])

        tests, seeds = own(config.test_paths, "tests"), own(config.seed_paths, "seeds")
        given = config.seeds.get(config.project_name, {}).get("fixtures") or {}
        target = (config.vars.to_dict() | config.cli_vars).get("understudy_target", "unit_test")
        enabled = (
            None
            if {"+enabled", "enabled"} & given.keys()
            else f"{{{{ target.name == {target!r} }}}}"
        )
        return cls(root, config.project_name, tests / "unit", seeds / "fixtures", enabled)

    def stem(self, node: Node) -> str:
        return re.sub(r"\W", "_", label_of(node))

    def test(self, node: Node) -> Path:
        return self.tests / f"{self.stem(node)}.sql"

    def folder(self, node: Node) -> Path:
        return self.fixtures / self.stem(node)

    def shown(self, path: Path) -> str:
        return path.relative_to(self.root, walk_up=True).as_posix()

    def write(self, files: dict[Path, str], folder: Path, *, force: bool) -> None:
        """With `force`, the fixtures that an earlier run wrote in `folder` make way too."""
        # A file that already says the same is what an interrupted run left.
        for path, text in files.items():
            if not force and path.exists() and path.read_bytes() != text.encode():
                raise UnderstudyError(f"{self.shown(path)} exists. Remove it, or use --force.")
        properties = folder / _PROPERTIES
        earlier = properties.read_text(encoding="utf-8") if force and properties.exists() else ""
        write_all(files)
        for name in re.findall(r"(?m)^  - name: (\w+)$", earlier):
            if folder / f"{name}.csv" not in files:
                (folder / f"{name}.csv").unlink(missing_ok=True)


class Fixtures:
    """The CSV files of one folder, with the properties file that holds their types."""

    def __init__(self, layout: Layout, folder: Path, notice: str) -> None:
        self._folder, self._enabled = folder, layout.enabled
        self._files: dict[Path, str] = {}
        self._properties = [*(f"# {line}" for line in textwrap.wrap(notice, 98)), "seeds:"]

    def add(self, name: str, table: Table) -> str:
        """Returns the name that the fixture got."""
        name = re.sub(r"\W", "_", name)
        if len(name.encode()) > _LONGEST_NAME or self._folder / f"{name}.csv" in self._files:
            digest = hashlib.sha256(f"{name}{len(self._files)}".encode()).hexdigest()[:6]
            name = f"{name[:20]}_{digest}_{name[-23:]}"
        self._files[self._folder / f"{name}.csv"] = csv_text(list(table.types), table.rows)
        self._properties += [f"  - name: {name}", "    config:", "      quote_columns: true"]
        if self._enabled:
            self._properties.append(f"      enabled: {_yaml(self._enabled)}")
        self._properties.append("      column_types:")
        self._properties += [
            f"        {_yaml(c)}: {_yaml(type)}" for c, type in table.types.items()
        ]
        return name

    @property
    def files(self) -> dict[Path, str]:
        properties = {self._folder / _PROPERTIES: "\n".join(self._properties) + "\n"}
        return self._files | properties if self._files else {}


def test_files(layout: Layout, cases: list[Case], remarks: list[str]) -> dict[Path, str]:
    """The test comes last: until it is there, the fixtures are nobody's."""
    node = cases[0].node
    stem, fixtures = layout.stem(node), Fixtures(layout, layout.folder(node), NOTICE)

    def rows(name: str, table: Table, types: dict[str, str] | None) -> dict[str, Any]:
        if fits_csv(table):
            return {"fixture": fixtures.add(f"{stem}__{name}", table), "types": types}
        return {"rows": as_dicts(table), "types": None if types is None else table.types | types}

    mocks = {}
    for each, table in {e: t for case in cases for e, t in case.mocks.items()}.items():
        macro, names, named = mock_of(each.node, layout.project)
        given = rows(each.label, table, cases[0].unread[each])
        mocks[each] = _call(macro, list(names.values()), named | given)

    comment = [
        textwrap.fill(
            remark, 96, initial_indent="  ", subsequent_indent="  " if remark is NOTICE else "    "
        )
        for remark in [NOTICE, *remarks]
    ]
    blocks = ["{#\n" + "\n".join(comment).replace("#}", "# }") + "\n#}"]
    for case in cases:
        named = address(node, layout.project) | {"now": case.now and str(case.now)}
        named["group"] = node.group if getattr(node, "access", None) == "private" else None
        calls = [mocks[each] for each in case.mocks]
        if case.held:
            calls.append(_call("mock_this", [], rows("before", case.held, {})))
        calls.append(
            _call(
                "expect_rows", [], rows("after" if case.held else "expected", case.expected, None)
            )
        )
        opening = _call("unit_test", [node.name, case.description], named)
        body = "".join(f"  {{{{ {call} }}}}\n" for call in calls)
        blocks.append(f"{{% call {opening} %}}\n{body}{{% endcall %}}\n")
    return fixtures.files | {layout.test(node): "\n".join(blocks)}


def _call(macro: str, positional: list[str], named: dict[str, Any]) -> str:
    arguments = [_jinja(value) for value in positional]
    arguments += [f"{key}={_jinja(value)}" for key, value in named.items() if value or value == 0]
    return f"understudy.{macro}({', '.join(arguments)})"


def _jinja(value: Any) -> str:
    match value:
        case dict():
            return "{" + ", ".join(f"{_jinja(k)}: {_jinja(v)}" for k, v in value.items()) + "}"
        case list():
            return "[\n" + "".join(f"    {_jinja(item)},\n" for item in value) + "  ]"
        case str():
            # dbt looks for blocks in a test file without regard to Jinja's strings.
            return repr(value).replace("{", "\\x7b").replace("}", "\\x7d")
    return "none" if value is None else str(value)


def _yaml(text: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_][\w ]*\w(\([\d,]+\))?", text)
    if is_plain and text.lower() not in ("null", "true", "false", "yes", "no", "on", "off"):
        return text
    return json.dumps(text, ensure_ascii=False)
