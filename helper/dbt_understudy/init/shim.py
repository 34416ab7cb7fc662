"""What the unit-test target needs: `ref` and `source` macros, and a guard on all that is built."""

import re
from functools import partial

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.init.project import PROJECT_FILE, ProjectFiles
from dbt_understudy.init.yaml_text import value_at, with_entry, with_item

_GUARD = "{{ understudy.shim('guard') }}"
_HOOK_KEYS = ("+pre-hook", "+pre_hook", "pre-hook", "pre_hook")


def add_shim(project: ProjectFiles) -> None:
    _add_macros(project)
    _add_guard(project, "models")
    # dbt warns of a config that applies to nothing.
    if project.find("seed", ".csv"):
        _add_guard(project, "seeds")
    snapshots = [
        *project.find("snapshot", ".sql", ".yml", ".yaml"),
        *project.find("model", ".yml", ".yaml"),
    ]
    if any(
        re.search(r"(?m)\{%-?\s*snapshot\s|^snapshots\s*:", project.text(each))
        for each in snapshots
    ):
        _add_guard(project, "snapshots")


def profile_target(profile: str, target: str) -> str:
    return (
        f"{profile}:\n"
        "  outputs:\n"
        "    dev: &dev  # your development target, with this anchor added\n"
        "      ...\n"
        f"    {target}:\n"
        "      <<: *dev\n"
        f"      schema: {target}  # on BigQuery, dataset; one that holds nothing else"
    )


def _add_macros(project: ProjectFiles) -> None:
    calls = {name: f"understudy.shim('{name}', varargs, kwargs)" for name in ("ref", "source")}
    for file in project.find("macro", ".sql", ".jinja", ".j2", ".jinja2"):
        code = re.sub(r"(?s)\{#.*?#\}", "", project.text(file))
        for name in re.findall(r"\{%[-+]?\s*macro\s+(ref|source)\s*\(", code):
            if not re.search(rf"understudy\.shim\(\s*['\"]{name}['\"]", code):
                raise UnderstudyError(
                    f"{file} defines its own {name}(), so nothing was changed. There, call"
                    f" {calls[name]} in place of builtins.{name}(...), and run this again."
                )
            calls.pop(name, None)
    folders = project.paths("macro")
    if calls and not folders:
        raise UnderstudyError(f"{PROJECT_FILE}: macro-paths is empty. Add a folder for the shim.")
    if calls:
        file = f"{folders[0]}/understudy_shim.sql"
        macros = [
            f"{{% macro {n}() %}}{{{{ return({c}) }}}}{{% endmacro %}}\n" for n, c in calls.items()
        ]
        project.put(file, project.text(file) + "".join(macros))


def _add_guard(project: ProjectFiles, section: str) -> None:
    present = [key for key in _HOOK_KEYS if value_at(project.data(), [section, key])]
    path = [section, (present or _HOOK_KEYS)[0]]
    if not present:
        project.edit(PROJECT_FILE, partial(with_entry, path=path, value=_GUARD, replace=True))
    elif not re.search(r"understudy\.shim\(\W+guard", str(value_at(project.data(), path))):
        # First, so that no hook of the user's runs on a table that the guard protects.
        project.edit(PROJECT_FILE, partial(with_item, path=path, item=_GUARD, first=True))
