"""A CI service's pipeline for `understudy ci`, fitted to the project."""

import json
import os
import re
import shlex
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2
import yaml

from dbt_understudy import git
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.files import write_all
from dbt_understudy.init.yaml_text import load, value_at

#: Where each service looks for its pipeline, from the repository's root.
PIPELINES = {
    "circleci": ".circleci/config.yml",
    "github": ".github/workflows/understudy.yml",
    "gitlab": ".gitlab-ci.yml",
}
#: The variable that tells a pipeline where pip finds the helper.
_SOURCE = "UNDERSTUDY_SOURCE"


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
    profile = str(_load(project / "dbt_project.yml").get("profile"))
    outputs = value_at(_load(project / "profiles.yml"), [profile, "outputs"])
    targets = outputs if isinstance(outputs, dict) else {}
    folder = project.relative_to(root)
    install = shlex.join(["pip", "install", *_requirements(root, project, targets)])
    source = _helper_source()
    return environment.get_template(f"{service}.yml.jinja").render(
        folder=folder.as_posix(),
        inside=lambda name: (folder / name).as_posix(),
        main=(git.main_branch(root) or "main").removeprefix("origin/"),
        install=f"{install} {shlex.quote(source) if source else f'"${_SOURCE}"'}",
        has_profiles=bool(targets),
        secrets=_secrets(project, targets) + ([] if source else [_SOURCE]),
        ci="understudy ci" + (" --target ci" if "ci" in targets else ""),
    )


def _helper_source() -> str | None:
    """The commit that this helper came from, if any. Its bare name may be a stranger's package."""
    origin = json.loads(
        metadata.distribution("dbt-understudy").read_text("direct_url.json") or "{}"
    )
    if "vcs_info" not in origin or origin["url"].startswith("file:"):
        return None
    url = re.sub(r"^(https?://)[^/]*@", r"\1", origin["url"])
    return f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"


def _requirements(root: Path, project: Path, targets: dict[str, Any]) -> list[str]:
    """pip's arguments: the project's own pins if it has any, or else its adapter."""
    for folder in (project, root):
        if re.search(r"(?mi)^dbt[-_](?!core|understudy)", _read(folder / "requirements.txt")):
            path = Path(os.path.relpath(folder, project), "requirements.txt")
            return ["-r", path.as_posix()]
    installed = {
        each.name.lower().replace("_", "-")
        for each in metadata.distributions()
        if each.name.startswith("dbt")
        and any(it.startswith("dbt-adapters") for it in each.requires or [])
    } - {"dbt-core"}
    used = {f"dbt-{name}" for it in targets.values() if (name := value_at(it, ["type"]))}
    return sorted(used & installed or used or installed)


def _secrets(project: Path, targets: dict[str, Any]) -> list[str]:
    """The variables that have no default. A profile that is not committed is itself a secret."""
    settings = [targets, _load(project / "dbt_project.yml"), _load(project / "packages.yml")]
    names = re.findall(r"env_var\(\W*(\w+)[^\w,)]*\)", json.dumps(settings, default=str))
    return sorted({*names, *([] if targets else ["DBT_PROFILES_YML"])})


def _load(path: Path) -> dict[str, Any]:
    try:
        return load(_read(path))
    except UnderstudyError as error:
        raise UnderstudyError(f"{path}: {error}") from error


def _read(path: Path) -> str:
    """The file, unless git ignores it: the pipeline's checkout would lack it."""
    if not path.is_file() or git.ask(path.parent, "check-ignore", path.name):
        return ""
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _as_yaml(text: str) -> str:
    is_plain = re.fullmatch(r"[\w./-]+", text) and yaml.safe_load(f"[{text}]") == [text]
    return text if is_plain else json.dumps(text, ensure_ascii=False)
