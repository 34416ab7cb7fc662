"""The main job, on a throw-away copy of the example shop and embedded DuckDB.

It builds production, scaffolds a test for every model, runs them against an empty database, then
breaks a model and shows the report.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
_NOT_THE_SHOP = ("suite", "target", "logs", "dbt_packages", "package-lock.yml", "*.duckdb*", "*.py")


def copy_shop(folder: Path, *, unit_tests: bool = True) -> Path:
    """Copy the shop, with the data and the package that it finds one level up. Returns its root."""
    skipped = shutil.ignore_patterns(*_NOT_THE_SHOP, *([] if unit_tests else ["unit"]))
    for name in ("integration_tests", "seeds", "macros"):
        shutil.copytree(REPO / name, folder / name, ignore=skipped)
    shutil.copy(REPO / "dbt_project.yml", folder)
    return folder / "integration_tests"


def main(shop: Path) -> None:
    def step(title: str, command: str, status: int = 0) -> None:
        print(f"\n== {title}\n$ {command}", flush=True)
        program, *args = shlex.split(command)
        found = subprocess.run([Path(sys.executable).with_name(program), *args], cwd=shop)
        if found.returncode != status:
            sys.exit(f"`{command}` ended with status {found.returncode}, not {status}.")

    step("Install the package", "dbt deps --quiet")
    step("Load production's raw data", "dbt seed --target prod --quiet")
    step("Build production", "dbt run --target prod --quiet")
    step("Write a test for every model", "understudy scaffold --select '*' --from prod")
    for path in (
        shop / "tests/unit/stg_payments.sql",
        *sorted(shop.glob("seeds/fixtures/stg_payments/*.csv")),
    ):
        print(f"\n-- {path.relative_to(shop)}\n{path.read_text()}", end="")
    step("Run them against an empty database", "dbt test --select tag:unit_testing")

    model = shop / "models/marts/orders.sql"
    model.write_text(model.read_text().replace("sum(amount) as paid", "max(amount) as paid"))
    title = "Break a model: in orders.sql, sum(amount) becomes max(amount)"
    step(title, "dbt test --select orders,tag:unit_testing", status=1)
    print("\nThe scaffolded test caught the bug.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="understudy-demo-") as scratch:
        main(copy_shop(Path(scratch), unit_tests=False))
