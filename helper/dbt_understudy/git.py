"""What `diff` and `ci` ask of git. Nothing here changes the working tree or its index."""

import os
import subprocess
from pathlib import Path

from dbt_understudy.errors import UnderstudyError

_MAIN_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def git(folder: Path, *args: str, **env: str) -> str:
    """git's output, without the last line break."""
    try:
        done = subprocess.run(
            ["git", "-C", folder, *args], capture_output=True, env=os.environ | env
        )
    except FileNotFoundError as error:
        raise UnderstudyError("git is not installed.") from error
    if done.returncode:
        raise UnderstudyError(
            f"git {args[0]} failed in {folder}: {os.fsdecode(done.stderr).strip()}"
        )
    return os.fsdecode(done.stdout).removesuffix("\n")


def ask(folder: Path, *args: str) -> str | None:
    """git's output, or None where it has no answer."""
    try:
        return git(folder, *args)
    except UnderstudyError:
        return None


def commit_of(folder: Path, ref: str) -> str | None:
    return ask(folder, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")


def main_branch(folder: Path) -> str | None:
    """The remote's default branch, or else main or master."""
    found = next((ref for ref in _MAIN_BRANCHES if commit_of(folder, ref)), None)
    return found and git(folder, "rev-parse", "--abbrev-ref", found)


def edited_files(folder: Path) -> set[str] | None:
    """The files below `folder` that changed since it left the main branch, committed or not."""
    main = main_branch(folder)
    fork = main and ask(folder, "merge-base", main, "HEAD")
    if not fork:
        return None
    edited = git(
        folder, "diff", "--name-only", "--relative", "-z", fork, "--", GIT_OPTIONAL_LOCKS="0"
    )
    untracked = git(folder, "ls-files", "--others", "--exclude-standard", "-z")
    return set(f"{edited}{untracked}".split("\0"))
