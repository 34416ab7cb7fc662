"""Fixtures that give every test a real warehouse and a dbt project of its own."""

import functools
import os
from contextlib import ExitStack
from importlib import import_module

import pytest
from dbt_common.tests import enable_test_caching

from harness import Project, warehouses

os.environ |= {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
# Every project has the same macros: let dbt parse each once.
enable_test_caching()


@pytest.fixture(scope="session")
def postgres_server():
    if not warehouses.postgres_binaries():
        if os.environ.get("UNDERSTUDY_REQUIRE_POSTGRES"):
            pytest.fail("Postgres is required, but initdb was not found")
        pytest.skip("Postgres leg skipped: initdb was not found")
    with warehouses.postgres_server() as port:
        yield port


@pytest.fixture(scope="session")
def new_project(request, tmp_path_factory):
    """`new_project(engine, files)`: a project with the package installed, on an empty database."""

    def create(engine, files=None, **settings):
        root = tmp_path_factory.mktemp(engine)
        if engine == "duckdb":
            warehouse = warehouses.DuckDB(root)
        elif engine == "postgres":
            warehouse = warehouses.Postgres(request.getfixturevalue("postgres_server"))
        else:
            warehouse = other_engine(engine)(root)
        return Project(root, warehouse, files or {}, **settings)

    @functools.cache
    def other_engine(name):
        return servers.enter_context(import_module(f"harness.engines.{name}").started())

    with ExitStack() as servers:
        yield create


@pytest.fixture(scope="session", params=warehouses.ENGINES)
def engine(request):
    """Runs a test once on each engine."""
    return request.param


@pytest.fixture
def project(new_project, engine):
    return new_project(engine)


@pytest.fixture
def duckdb_project(new_project):
    """For behaviour that does not depend on the warehouse."""
    return new_project("duckdb")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # Tests of one file and engine share fixtures that each cost a dbt run.
    for item in items:
        params = item.callspec.params if hasattr(item, "callspec") else {}
        engine = params.get("engine") or "-".join(map(str, params.get("leg", ())))
        item.add_marker(pytest.mark.xdist_group(f"{item.path.stem}-{engine}"))
