"""Production's manifest, parsed from a git ref in a temporary folder while the branch is parsed."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from dbt_understudy import git
from dbt_understudy.ci.branch import VARIABLE
from dbt_understudy.ci.packages import lend_packages
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.options import DbtOptions

_DBT = [sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli()"]
_QUIET = ["--log-level=error", "--log-level-file=none", "--log-format=text", "--no-use-colors"]


@dataclass(frozen=True)
class Base:
    ref: str
    #: How many of its commits the branch lacks.
    ahead: int
    target: str
    folder: Path
    parsing: subprocess.Popen[str]

    def manifest(self) -> Path:
        """Waits for it."""
        _finish(
            self.parsing,
            f"dbt could not parse {self.ref} for production's target, '{self.target}'. Name that"
            " target with --prod-target and give its env_var() calls defaults (nothing connects to"
            " it), or pass production's manifest with --state.",
        )
        return self.folder / "manifest.json"


@contextmanager
def parse_base(
    project_dir: Path, ref: str | None, target: str, options: DbtOptions
) -> Iterator[Base]:
    repository = _repository(project_dir)
    ref, commit = _resolve(repository, ref)
    with tempfile.TemporaryDirectory(prefix="understudy-base-") as name:
        scratch = Path(name)
        tree, state = scratch / "tree", scratch / "state"
        # An index of its own spares the user's. `git archive` would obey export-ignore.
        index = {"GIT_INDEX_FILE": str(scratch / "index")}
        git.git(repository, "read-tree", commit, **index)
        git.git(repository, "checkout-index", "--all", f"--prefix={tree}/", **index)
        copy = tree / project_dir.relative_to(repository)
        if not (copy / "dbt_project.yml").is_file():
            raise UnderstudyError(
                f"{ref} has no {project_dir.relative_to(repository) / 'dbt_project.yml'}."
                " Name a ref that has the project with --base, or pass --state."
            )
        args = DbtOptions(
            project_dir=copy,
            profiles_dir=options.profiles_dir,
            profile=options.profile,
            target=target,
            vars=options.vars,
        ).to_args()
        args += [*_QUIET, f"--log-path={scratch}"]
        if not lend_packages(project_dir, copy, repository, tree):
            _finish(
                _start("deps", *args),
                f"{ref} lists other packages than this branch, and `dbt deps` failed for it."
                " Pass production's manifest with --state.",
            )
        # A shallow clone may not reach back to the fork, and then cannot tell.
        fork = git.ask(repository, "merge-base", "HEAD", commit)
        ahead = int(git.git(repository, "rev-list", "--count", f"HEAD..{commit}")) if fork else 0
        with _start("parse", *args, f"--target-path={state}", "--write-json") as parsing:
            try:
                yield Base(ref, ahead, target, state, parsing)
            finally:
                parsing.kill()


def _repository(project_dir: Path) -> Path:
    try:
        return Path(git.git(project_dir, "rev-parse", "--show-toplevel")).resolve()
    except UnderstudyError as error:
        raise UnderstudyError(
            f"{error}\nWithout a git repository, pass production's manifest with --state."
        ) from error


def _resolve(repository: Path, given: str | None) -> tuple[str, str]:
    """A CI service's checkout has `main` only as `origin/main`."""
    for ref in [given, f"origin/{given}"] if given else [git.main_branch(repository)]:
        if ref and (commit := git.commit_of(repository, ref)):
            return ref, commit
    name = (given or "main").removeprefix("origin/")
    fetch = f"origin +refs/heads/{name}:refs/remotes/origin/{name}"
    if git.ask(repository, "rev-parse", "--is-shallow-repository") == "true":
        raise UnderstudyError(
            f"This clone is shallow, and lacks {given or 'the main branch'}. Fetch it:\n\n"
            f"  git fetch --depth=1 {fetch}\n\n"
            "or clone in full (GitHub Actions: `fetch-depth: 0`; GitLab: `GIT_DEPTH: 0`)."
        )
    raise UnderstudyError(
        f"This repository has no {given or 'branch main or master'}. Name production's ref with"
        f" --base, or fetch it:\n\n  git fetch {fetch}"
    )


def _start(*args: str) -> subprocess.Popen[str]:
    """dbt in a process of its own, which knows nothing of the branch."""
    return subprocess.Popen(
        [*_DBT, *args],
        env=os.environ | {VARIABLE: ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )


def _finish(process: subprocess.Popen[str], failure: str) -> None:
    output, _ = process.communicate()
    if process.returncode:
        raise UnderstudyError(f"{failure}\n\n{output.strip()}")
