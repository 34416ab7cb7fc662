"""A dbt project in a temporary folder, run in this process to save Python's start-up."""

import contextlib
import io
import json
import os
import textwrap
from dataclasses import dataclass
from pathlib import Path

import yaml
from click.testing import CliRunner

REPO = Path(__file__).parents[3]
TARGETS = ("dev", "prod", "unit_test")


def unit_test(model, *calls, **arguments):
    """The text of a test file with one case."""
    written = "".join(f", {name}={value!r}" for name, value in arguments.items())
    opening = f"{{% call understudy.unit_test({model!r}, 'the description'{written}) %}}"
    return "\n".join([opening, *calls, "{% endcall %}\n"])


@dataclass(frozen=True)
class Outcome:
    """What became of one node: dbt's status, and its message with all that the node logged."""

    status: str
    text: str
    compiled: str | None = None


@dataclass(frozen=True)
class Run:
    success: bool
    outcomes: dict[str, Outcome]
    output: str
    #: Each statement that a node ran, with the node's name.
    statements: list[tuple[str, str]]

    def __getitem__(self, name):
        assert name in self.outcomes, f"{name} did not run:\n{self.output}"
        return self.outcomes[name]


class Project:
    """Named `shop`. Its targets dev (the default), prod and unit_test each use that schema."""

    def __init__(self, root, warehouse, files, *, config=None, package=True, dbt_utils=False):
        self.root, self.warehouse = root, warehouse
        outputs = {name: warehouse.output(name) | {"threads": 1} for name in TARGETS}
        fixtures = {"fixtures": {"+enabled": "{{ target.name == 'unit_test' }}"}}
        base = {"name": "shop", "profile": "shop", "seeds": {"shop": fixtures}}
        self.write(
            {
                "profiles.yml": {"shop": {"target": "dev", "outputs": outputs}},
                "dbt_project.yml": base | (config or {}),
            }
            | files
        )
        if package:
            self.install("understudy", REPO)
        if dbt_utils:
            self.install("dbt_utils", Path(os.environ["DBT_UTILS_PATH"]))

    def install(self, name, folder):
        """What `dbt deps` does for a local package."""
        (self.root / "dbt_packages").mkdir(exist_ok=True)
        (self.root / "dbt_packages" / name).symlink_to(folder)
        installed = sorted((self.root / "dbt_packages").iterdir())
        self.write({"packages.yml": {"packages": [{"local": str(p.resolve())} for p in installed]}})

    def write(self, files):
        """Text is dedented, a dict is written as YAML, bytes as they are; None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            match content:
                case None:
                    path.unlink()
                case bytes():
                    path.write_bytes(content)
                case dict():
                    path.write_text(yaml.safe_dump(content, sort_keys=False))
                case _:
                    path.write_text(textwrap.dedent(content).lstrip("\n"))

    def read(self, name):
        return (self.root / name).read_text()

    def manifest(self, folder="target"):
        return json.loads(self.read(f"{folder}/manifest.json"))

    def session(self):
        """The helper's own way into this project."""
        from dbt_understudy.dbt_api import open_session
        from dbt_understudy.options import DbtOptions

        return open_session(DbtOptions(project_dir=self.root, profiles_dir=self.root))

    def sql(self, statement):
        return self.warehouse.sql(statement)

    @property
    def location(self):
        """The flags that find this project from any folder."""
        return ["--project-dir", str(self.root), "--profiles-dir", str(self.root)]

    def dbt(self, *args):
        from dbt.cli.main import dbtRunner

        logged, statements = {}, []

        def collect(event):
            if event.info.name == "JinjaLogInfo":
                logged.setdefault(event.data.node_info.unique_id, []).append(event.data.msg)
            elif event.info.name == "SQLQuery":
                statements.append((event.data.node_info.node_name, event.data.sql))

        flags = [*self.location, "--log-level-file=none", "--no-write-json"]
        if "--write-json" in args or args[0] == "retry":
            flags.remove("--no-write-json")
        with contextlib.redirect_stdout(io.StringIO()) as stdout:
            result = dbtRunner(callbacks=[collect]).invoke([*args, *flags])
        outcomes = {
            each.node.name: Outcome(
                str(each.status),
                "\n".join([*logged.get(each.node.unique_id, []), each.message or ""]),
                getattr(each.node, "compiled_code", None),
            )
            for each in getattr(result.result, "results", [])
        }
        output = f"{stdout.getvalue()}{result.exception or ''}"
        return Run(result.success, outcomes, output, statements)

    def build(self, *args):
        """A dbt command that must succeed."""
        run = self.dbt(*args)
        assert run.success, run.output
        return run

    def understudy(self, command, *args, **settings):
        """Runs the helper; the result has `exit_code`, `stdout` and `stderr`."""
        from dbt_understudy.cli import main

        args = [command, *self.location, *map(str, args)]
        return CliRunner().invoke(main, args, catch_exceptions=False, **settings)
