"""Adds the package to a project: from git, or as a copy of the macros that the helper carries."""

import re
from pathlib import Path

from dbt_understudy.bundle import PACKAGE_DIR
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.init.project import PROJECT_FILE, ProjectFiles
from dbt_understudy.init.yaml_text import with_item

VENDORED = "vendor/understudy"


def add_package(project: ProjectFiles, git: str | None, revision: str | None) -> list[Path]:
    """Returns the files of an earlier copy that this version no longer has."""
    # dbt refuses a project that lists packages in both files.
    name = "dependencies.yml" if "packages" in project.data("dependencies.yml") else "packages.yml"
    entries = project.data(name).get("packages") or []
    if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
        raise UnderstudyError(f"{name}: `packages` must be a list, such as `- local: path`.")
    wanted = {"git": git, "revision": revision} if git else {"local": VENDORED}
    wanted = {key: value for key, value in wanted.items() if value}

    listed = next((each for each in entries if _is_ours(project, each, git)), None)
    if listed is None:
        project.edit(name, lambda text: with_item(text, ["packages"], wanted))
    elif git and any(str(listed.get(key)) != value for key, value in wanted.items()):
        raise UnderstudyError(
            f"{name} already lists the package, from another place or revision. Change or remove"
            " that entry."
        )
    return _copy(project) if (listed or wanted).get("local") == VENDORED else []


def _is_ours(project: ProjectFiles, entry: dict[str, object], git: str | None) -> bool:
    if "local" in entry:
        name = project.data(f"{entry['local']}/{PROJECT_FILE}").get("name")
        return name == "understudy" or (name is None and entry["local"] == VENDORED)
    source = str(entry.get("git") or entry.get("package") or entry.get("private") or "")
    return source == git or bool(re.search(r"[/:](dbt[-_])?understudy(\.git)?/?$", source))


def _copy(project: ProjectFiles) -> list[Path]:
    folder = project.root / VENDORED
    is_ours = project.data(f"{VENDORED}/{PROJECT_FILE}").get("name") == "understudy"
    if not is_ours and any(folder.glob("*")):
        raise UnderstudyError(f"{VENDORED} holds something else. Move it, or install with --git.")
    files = [PACKAGE_DIR / PROJECT_FILE, *sorted((PACKAGE_DIR / "macros").rglob("*.*"))]
    names = [file.relative_to(PACKAGE_DIR).as_posix() for file in files]
    for name, file in zip(names, files, strict=True):
        project.put(f"{VENDORED}/{name}", file.read_text(encoding="utf-8"))
    current = {folder / name for name in names}
    return [path for path in (folder / "macros").rglob("*.sql") if path not in current]
