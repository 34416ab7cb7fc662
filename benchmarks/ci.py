"""`understudy ci` against the commands that it replaces, on 500 models with one leaf changed."""

import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.timing import markdown_table, program, side_by_side, timed
from harness import Project, warehouses

LAYERS, WIDTH = 5, 100
LEAF = f"m{LAYERS - 1}_0"


def models() -> dict[str, Any]:
    """Each model joins two of the layer above, and has one data test."""
    chance = random.Random(1)
    files: dict[str, Any] = {}
    for layer in range(LAYERS):
        names = [f"m{layer}_{n}" for n in range(WIDTH)]
        for name in names:
            left, right = (
                f"{{{{ ref('m{layer - 1}_{n}') }}}}" for n in chance.sample(range(WIDTH), 2)
            )
            files[f"models/layer{layer}/{name}.sql"] = (
                f"select id, a.amount + b.amount as amount from {left} a join {right} b using (id)"
                if layer
                else "select id, id * 3 as amount from generate_series(1, 1000) g (id)"
            )
        tested = [
            {"name": it, "columns": [{"name": "id", "data_tests": ["unique"]}]} for it in names
        ]
        files[f"models/layer{layer}/schema.yml"] = {"models": tested}
    return files


def git(folder: Path, *args: str | Path) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, *args], cwd=folder, check=True, capture_output=True)


def create(folder: Path, warehouse: Any) -> Any:
    """A repository on a branch that changes the leaf. Production holds it and all above it."""
    config = {"models": {"+materialized": "table"}}
    project = Project(folder, warehouse, models(), config=config, package=False)
    git(folder, "init", "--initial-branch", "main")
    git(folder, "add", "--all")
    git(folder, "commit", "--no-gpg-sign", "--message", "Start")
    git(folder, "switch", "--create", "change")
    project.build("run", "--target", "prod", "--select", f"+{LEAF}")
    path = f"models/layer{LAYERS - 1}/{LEAF}.sql"
    project.write({path: project.read(path) + " where id > 10"})
    return project


def separate_commands(root: Path, base: Path) -> float:
    """The base's checkout is not timed."""
    shutil.rmtree(root / "target", ignore_errors=True)
    git(root, "worktree", "add", "--detach", base, "main")
    slim = ["--select", "state:modified+", "--defer", "--state", str(base / "target")]
    compiled = timed([program("dbt"), "compile", "--target", "prod"], base)
    built, tested = (timed([program("dbt"), it, *slim], root) for it in ("run", "test"))
    assert all("PASS=1 " in it.output and "TOTAL=1" in it.output for it in (built, tested))
    git(root, "worktree", "remove", "--force", base)
    return compiled.seconds + built.seconds + tested.seconds


def understudy_ci(root: Path, *flags: str) -> float:
    shutil.rmtree(root / "target", ignore_errors=True)
    timing = timed([program("understudy"), "ci", "--branch", "change", *flags], root)
    assert (
        "| Build | 1 passed |\n| Data tests | 1 passed |"
        in (root / "target/ci/summary.md").read_text()
    )
    return timing.seconds


def main() -> None:
    os.environ |= {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    with tempfile.TemporaryDirectory() as name, warehouses.postgres_server() as port:
        root = create(Path(name, "project"), warehouses.Postgres(port)).root
        seconds = side_by_side(
            {
                "`dbt compile`, `dbt run`, `dbt test`": lambda: separate_commands(
                    root, Path(name, "base")
                ),
                "`understudy ci --no-diff`": lambda: understudy_ci(root, "--no-diff"),
                "`understudy ci`": lambda: understudy_ci(root),
            }
        )
    separate = next(iter(seconds.values()))
    rows = [[name, f"{each:.1f}", f"{separate / each:.1f}"] for name, each in seconds.items()]
    print(markdown_table(["Commands", "Seconds", "Times as fast"], rows))


if __name__ == "__main__":
    main()
