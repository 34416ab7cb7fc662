"""`understudy init`."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.init.package import VENDORED, add_package
from dbt_understudy.init.project import PROJECT_FILE, ProjectFiles
from dbt_understudy.init.shim import add_shim, profile_target
from dbt_understudy.init.yaml_text import value_at, with_entry


@dataclass(frozen=True)
class Changes:
    root: Path
    files: list[str]
    #: The YAML to add to profiles.yml, where the shim was asked for.
    profile: str | None


def init(folder: Path | None, git: str | None, revision: str | None, *, shim: bool) -> Changes:
    """Nothing is written unless every change can be made."""
    project = ProjectFiles(folder)
    settings = project.data()
    name = settings.get("name")
    if not isinstance(name, str):
        raise UnderstudyError(f"{PROJECT_FILE} has no `name`. Give the project one.")
    stale = add_package(project, git, revision)
    if project.var("understudy_skip_targets") is None:
        skip = partial(with_entry, path=["vars", "understudy_skip_targets"], value=["prod"])
        project.edit(project.vars_file, skip)
    target = str(project.var("understudy_target") or "unit_test")
    if value_at(settings, ["seeds", name, "fixtures", "enabled"]) is None:
        path, enabled = (
            ["seeds", name, "fixtures", "+enabled"],
            f"{{{{ target.name == {target!r} }}}}",
        )
        project.edit(PROJECT_FILE, partial(with_entry, path=path, value=enabled))
    if shim:
        add_shim(project)

    project.save()
    for file in stale:
        file.unlink()
    files = [VENDORED if each.startswith(VENDORED) else each for each in project.changed]
    profile = profile_target(str(settings.get("profile", name)), target) if shim else None
    return Changes(project.root, list(dict.fromkeys(files)), profile)
