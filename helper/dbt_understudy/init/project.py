"""The files of a dbt project, with changes held back until all of them are known to work."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.files import write_all
from dbt_understudy.init.yaml_text import load, value_at

PROJECT_FILE = "dbt_project.yml"


class ProjectFiles:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, the project is sought from the current one upwards, as dbt does."""
        places = [folder] if folder else [Path.cwd(), *Path.cwd().parents]
        found = next((place for place in places if (place / PROJECT_FILE).is_file()), None)
        if found is None:
            raise UnderstudyError(
                f"There is no {PROJECT_FILE} in {places[0]}. Run this in a dbt project, or name"
                " one with --project-dir."
            )
        self.root = found.resolve()
        self.changed: dict[str, str] = {}

    def text(self, name: str) -> str:
        """Empty if the file does not exist. Line ends and a byte-order mark stay as they are."""
        if name in self.changed:
            return self.changed[name]
        path = self.root / name
        try:
            return path.read_bytes().decode() if path.exists() else ""
        except UnicodeDecodeError as error:
            raise UnderstudyError(
                f"{name} is not UTF-8, so dbt cannot read it. Save it as UTF-8."
            ) from error

    def data(self, name: str = PROJECT_FILE) -> dict[str, Any]:
        return self._using(name, load)

    def var(self, key: str) -> Any:
        """The project's own value of a var, else the global one."""
        given = self.data(self.vars_file)
        own = value_at(given, ["vars", self.data().get("name", ""), key])
        return value_at(given, ["vars", key]) if own is None else own

    @property
    def vars_file(self) -> str:
        """dbt takes a project's vars from vars.yml or from dbt_project.yml, never from both."""
        return "vars.yml" if self.data("vars.yml").get("vars") else PROJECT_FILE

    def put(self, name: str, text: str) -> None:
        if text != self.text(name):
            self.changed[name] = text

    def edit(self, name: str, change: Callable[[str], str]) -> None:
        self.put(name, self._using(name, change))

    def paths(self, kind: str) -> list[str]:
        """The folders of `model`s, `seed`s, `macro`s or `snapshot`s."""
        return list(self.data().get(f"{kind}-paths", [f"{kind}s"]) or [])

    def find(self, kind: str, *suffixes: str) -> list[str]:
        return [
            path.relative_to(self.root, walk_up=True).as_posix()
            for folder in self.paths(kind)
            for path in sorted((self.root / folder).resolve().rglob("*"))
            if path.suffix.lower() in suffixes and path.is_file()
        ]

    def save(self) -> None:
        write_all({(self.root / name).resolve(): text for name, text in self.changed.items()})

    def _using[T](self, name: str, work: Callable[[str], T]) -> T:
        text = self.text(name)
        try:
            return work(text)
        except UnderstudyError as error:
            raise UnderstudyError(f"{name}: {error}") from error
