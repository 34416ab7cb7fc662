"""A CI service's pipeline for `understudy ci`, fitted to the project."""

import json
import os
import re
import shlex
from importlib import metadata
from pathlib import Path

import jinja2

from dbt_understudy import git
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.files import write_all

#: Where each service looks for its pipeline, from the repository's root.
PIPELINES = {
    "circleci": ".circleci/config.yml",
    "github": ".github/workflows/understudy.yml",
    "gitlab": ".gitlab-ci.yml",
}


def write_pipeline(service: str, project_dir: Path) -> list[Path]:
    """The files written: none if the pipeline is already there. No file is ever replaced."""
    project = project_dir.resolve()
    root = Path(git.ask(project, "rev-parse", "--show-toplevel") or project).resolve()
    path, text = root / PIPELINES[service], _render(service, root, project)
    if path.exists():
        if path.read_bytes().splitlines() == text.encode().splitlines():
            return []
        raise UnderstudyError(
            f"{path} exists, and is left alone. Move it aside, run this again, and merge the two."
        )
    write_all({path: text})
    return [path]


def _render(service: str, root: Path, project: Path) -> str:
    # The services' own templates use braces.
    environment = jinja2.Environment(
        block_start_string="[%",
        block_end_string="%]",
        variable_start_string="[[",
        variable_end_string="]]",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    )
    environment.filters |= {"yaml": _as_yaml, "shell": shlex.quote}
    profiles = _read(project / "profiles.yml")
    folder = project.relative_to(root)
    return environment.get_template(f"{service}.yml.jinja").render(
        folder=folder.as_posix(),
        inside=lambda name: (folder / name).as_posix(),
        main=(git.main_branch(root) or "main").removeprefix("origin/"),
        install=shlex.join(["pip", "install", *_requirements(root, project, profiles)]),
        has_profiles=bool(profiles),
        secrets=_secrets(project, profiles),
        ci="understudy ci" + (" --target ci" if re.search(r"(?m)^\s+ci:", profiles) else ""),
    )


def _requirements(root: Path, project: Path, profiles: str) -> list[str]:
    """pip's arguments: the project's own pins if it has any, or else its adapter."""
    for folder in (project, root):
        if re.search(r"(?mi)^dbt[-_](?!core|understudy)", _read(folder / "requirements.txt")):
            path = Path(os.path.relpath(folder, project), "requirements.txt")
            return ["-r", path.as_posix(), "dbt-understudy"]
    installed = {
        each.name.lower().replace("_", "-")
        for each in metadata.distributions()
        if each.name.startswith("dbt")
        and any(it.startswith("dbt-adapters") for it in each.requires or [])
    } - {"dbt-core"}
    used = {f"dbt-{name}" for name in re.findall(r"""(?m)^\s+type:\s*["']?(\w+)""", profiles)}
    return ["dbt-understudy", *sorted(used & installed or used or installed)]


def _secrets(project: Path, profiles: str) -> list[str]:
    """The variables that have no default. A profile that is not committed is itself a secret."""
    text = "\n".join(
        [profiles, _read(project / "dbt_project.yml"), _read(project / "packages.yml")]
    )
    names = re.findall(r"""env_var\(\s*["'](\w+)["']\s*\)""", re.sub(r"(?m)^\s*#.*", "", text))
    return sorted({*names, *([] if profiles else ["DBT_PROFILES_YML"])})


def _read(path: Path) -> str:
    """The file, unless git ignores it: the pipeline's checkout would lack it."""
    if not path.is_file() or git.ask(path.parent, "check-ignore", path.name):
        return ""
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _as_yaml(text: str) -> str:
    plain = re.fullmatch(r"\.|[a-z][\w ./=-]*[\w/]", text) and text not in (
        "no",
        "on",
        "off",
        "yes",
        "true",
        "false",
        "null",
    )
    return text if plain else json.dumps(text, ensure_ascii=False)
