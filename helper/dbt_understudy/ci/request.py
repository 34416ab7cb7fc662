"""What the user asked of `understudy ci`. Importing this does not import dbt."""

from dataclasses import dataclass
from pathlib import Path

from dbt_understudy.ci.branch import Branch
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.options import DbtOptions


@dataclass(frozen=True)
class Request:
    options: DbtOptions
    branch: Branch
    output: Path
    #: This container's number, from 1, and how many there are.
    shard: tuple[int, int]
    diff: bool
    fail_on_diff: bool
    precision: int | None
    samples: bool
    dry_run: bool
    colors: bool


def find_project(given: Path | None) -> Path:
    """As dbt does: the folder given, or the nearest above this one that holds a project."""
    start = (given or Path.cwd()).resolve()
    for folder in [start] if given else [start, *start.parents]:
        if (folder / "dbt_project.yml").is_file():
            return folder
    raise UnderstudyError(f"There is no dbt_project.yml in {start}. Pass --project-dir.")
