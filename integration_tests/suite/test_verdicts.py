"""Runs the table of cases in one `dbt test`, with and without dbt_utils, on four threads."""

import json
import os
import re
from importlib.util import find_spec

import pytest

from cases import CASES, project_files
from cases.exceptions import exception_for
from cases.real_types import SET_UP
from harness.warehouses import ENGINES

CHOSEN = os.environ.get("UNDERSTUDY_CASES", "")

# Real tables with the names of mocked nodes: no case may see or change them.
DECOYS = """
    create schema dev; create schema raw;
    create table dev.u as select 999 as id, 'stale' as old;
    create table dev.b1_wrong_key as select 999 as a, 999 as b;
    create table dev.audit as select 999 as a, 999 as b
"""
CATALOG = """
    select table_schema, table_name from information_schema.tables
    where table_schema not in ('pg_catalog', 'information_schema') order by 1, 2
"""


def cases_for(engine, dbt_utils):
    return [
        case
        for case in CASES
        if engine in (case.only or [engine]) and (dbt_utils or "_utils_" not in case.name)
    ]


def warehouse_state(project):
    tables = getattr(project.warehouse, "tables", lambda: project.sql(CATALOG))()
    return {table: project.sql(f"select * from {'.'.join(table)}") for table in tables}


@pytest.fixture(scope="module")
def leg(request):
    """An engine, and whether the project has dbt_utils."""
    if request.param[1] and not os.environ.get("DBT_UTILS_PATH"):
        pytest.skip("dbt_utils leg skipped: DBT_UTILS_PATH is not set")
    return request.param


@pytest.fixture(scope="module")
def project(new_project, leg):
    engine, dbt_utils = leg
    project = new_project(engine, project_files(cases_for(engine, dbt_utils)), dbt_utils=dbt_utils)
    project.install("billing", project.root / "vendor/billing")
    project.sql(f"{DECOYS}; {SET_UP.get(engine, '')}")
    project.state_before = warehouse_state(project)
    return project


@pytest.fixture(scope="module")
def run(project):
    """UNDERSTUDY_CASES, a regular expression, narrows the run on a slow engine."""
    chosen = [case.test_name for case in CASES if re.match(CHOSEN, case.name)] if CHOSEN else []
    selection = chosen or ["tag:unit_testing"]
    return project.dbt("test", "--select", *selection, "--threads", "4", "--no-use-colors")


def pytest_generate_tests(metafunc):
    legs = [(engine, utils) for engine in ENGINES for utils in (False, True)]
    names = {leg: f"{leg[0]}-{'utils' if leg[1] else 'alone'}" for leg in legs}
    if "case" in metafunc.fixturenames:
        rows = [
            pytest.param(leg, case, id=f"{names[leg]}-{case.name}")
            for leg in legs
            for case in cases_for(*leg)
            if re.match(CHOSEN, case.name)
        ]
        metafunc.parametrize("leg,case", rows, indirect=["leg"], scope="module")
    else:
        metafunc.parametrize("leg", legs, ids=names.values(), indirect=True, scope="module")


def test_verdict(run, leg, case):
    outcome = run[case.test_name]
    if exception := exception_for(leg[0], case):
        exception.check(case, outcome)
    else:
        case.check(outcome, str.upper if leg[0] == "snowflake" else str)


def test_b13_the_warehouse_is_as_it_was(project, run):
    assert warehouse_state(project) == project.state_before
    with pytest.raises(Exception, match=r"(?i)twice"):
        project.sql("select twice(1)")


def test_the_verdict_comes_from_dbt_utils_where_it_is_installed(run, leg):
    assert ("a_minus_b as (" in run["test_a5_doubled"].compiled) == leg[1]


def test_a_failing_test_compiles_to_sql_that_can_be_pasted(project, run):
    for name in ("test_a5_doubled", "test_b1_reads_this_red", "test_a10_red", "test_a19_no_rows"):
        assert project.sql(run[name].compiled)[0][0].endswith("the description")


def test_understudy_test_gives_the_same_verdicts(project, run, leg):
    if leg[1] or find_spec("dbt_understudy") is None:
        pytest.skip("compared once an engine, where the helper is installed")
    selection = ["--select", *run.outcomes] if CHOSEN else []
    tests = json.loads(project.understudy("test", "--json", *selection).stdout)["tests"]
    assert {test["name"]: test["status"] for test in tests} == {
        name: outcome.status for name, outcome in run.outcomes.items()
    }
    assert warehouse_state(project) == project.state_before
