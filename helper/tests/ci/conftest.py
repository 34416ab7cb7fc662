import os
import subprocess

import pytest

CONFIG = {"models": {"shop": {"+materialized": "table"}}}
KEYED = {"config": {"meta": {"primary-key": "id"}}}
SHOP = {
    ".gitignore": "target/\nlogs/\ndbt_packages/\n*.duckdb*\n.user.yml\n",
    "seeds/raw_orders.csv": "id,amount\n1,10\n2,20\n3,7777\n",
    "models/orders.sql": "select id, amount from {{ ref('raw_orders') }}",
    "models/revenue.sql": """
        {{ config(schema='marts') }}
        select 1 as id, sum(amount) as total from {{ ref('orders') }}
    """,
    "models/customers.sql": "select 1 as id, cast('Ada' as text) as name",
    "models/greetings.sql": "select id, 'Hi ' || name as line from {{ ref('customers') }}",
    "models/schema.yml": {
        "models": [
            {"name": "orders", "columns": [{"name": "id", "data_tests": ["unique", "not_null"]}]},
            {"name": "revenue", "columns": [{"name": "total", "data_tests": ["not_null"]}]} | KEYED,
            {"name": "customers"} | KEYED,
            {"name": "greetings"} | KEYED,
        ]
    },
}


@pytest.fixture(autouse=True)
def outside_any_service(monkeypatch):
    """The suite itself may run on a CI service, whose variables name another branch."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "CIRCLE_", "CI_", "UNDERSTUDY_BRANCH")):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def git():
    def run(folder, *args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = ["git", "-C", folder, *identity, "-c", "commit.gpgsign=false", *args]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    return run


@pytest.fixture(scope="session")
def commit(git):
    """Commits all that a folder holds, on a new branch. The first makes the repository."""

    def run(folder, branch="main"):
        if (folder / ".git").exists():
            git(folder, "switch", "--create", branch)
        else:
            git(folder, "init", "--initial-branch", branch)
        git(folder, "add", "--all")
        git(folder, "commit", "--message", "Change the shop")

    return run


@pytest.fixture(scope="session")
def deployed(new_project):
    """A small shop, built in production, whose manifest is in the folder `state`."""

    def create(engine, files=None, config=None, package=False):
        project = new_project(
            engine, SHOP | (files or {}), config=CONFIG | (config or {}), package=package
        )
        state = ["--write-json", "--target-path", str(project.root / "state")]
        no_tests = ["--exclude-resource-type", "test", "--exclude-resource-type", "unit_test"]
        project.build("build", "--target", "prod", *no_tests, *state)
        return project

    return create


@pytest.fixture(scope="session")
def tables():
    """Each table and view of a project's warehouse, as `schema.name`."""

    def run(project, like="%"):
        found = project.sql(
            "select table_schema || '.' || table_name from information_schema.tables"
            f" where table_schema like '{like}'"
            " and table_schema not in ('pg_catalog', 'information_schema')"
        )
        return {name for (name,) in found}

    return run
