"""The table of cases and the unit-test target on dbt v2. `make test-v2` runs it."""

import os

import pytest
from test_unit_test_target import FILES, GUARD, MAPPING, SHIM

from cases import CASES, project_files
from cases.case import expect, mock
from cases.exceptions import exception_for
from harness import warehouses
from harness.engines.v2 import BINARY, V2Project
from harness.project import unit_test

pytestmark = pytest.mark.skipif(not BINARY.exists(), reason="dbt v2 leg: run `make test-v2`")

SEEDED = {
    "seed-paths": [
        "seeds",
        "{{ 'seeds/fixtures' if dbt_version[0] != '1' and target.name == 'unit_test' else 'none' }}",
    ],
    "seeds": {"+post-hook": "{{ understudy.shim('seeded') }}"},
}
ON_DUCKDB = [
    case for case in CASES if "duckdb" in (case.only or ["duckdb"]) and "_utils_" not in case.name
]


def v2_project(root, files, config=None, **settings):
    files = files | {"macros/understudy_shim.sql": SHIM}
    return V2Project(
        root, warehouses.DuckDB(root), files, config=SEEDED | (config or {}), **settings
    )


@pytest.fixture(scope="module", params=["alone", "utils"])
def run(request, tmp_path_factory):
    if request.param == "utils" and not os.environ.get("DBT_UTILS_PATH"):
        pytest.skip("dbt_utils leg skipped: DBT_UTILS_PATH is not set")
    root = tmp_path_factory.mktemp("v2")
    project = v2_project(root, project_files(ON_DUCKDB), dbt_utils=request.param == "utils")
    project.install("billing", root / "vendor/billing")
    project.dbt("seed", "--target=unit_test")
    return project.dbt("test", "--select=tag:unit_testing", "--target=unit_test", "--threads=4")


@pytest.mark.parametrize("case", ON_DUCKDB, ids=lambda case: case.name)
def test_verdict(run, case):
    outcome = run[case.test_name]
    if exception := exception_for("v2", case):
        exception.check(case, outcome)
    else:
        case.check(outcome)


def test_a_fixture_is_never_used_stale(tmp_path):
    files = {
        "models/orders.sql": "select 1 as id",
        "models/same.sql": "select * from {{ ref('orders') }}",
        "seeds/fixtures/some.csv": "id\n1\n",
        "tests/from_file.sql": unit_test("same", mock("orders", fixture="some"), expect("id\n1")),
        "tests/inline.sql": unit_test("same", mock("orders", "id\n1"), expect("id\n1")),
    }
    project = v2_project(tmp_path, files)

    def outcome():
        return project.dbt("test", "--target=unit_test")["from_file"]

    run = project.dbt("test")
    assert (run["inline"].status, run["from_file"].status) == ("pass", "error")
    assert "is not seeded" in outcome().text
    project.build("seed", "--target=unit_test")
    assert outcome().status == "pass"
    project.write({"seeds/fixtures/some.csv": "id\n2\n"})
    assert "has changed since it was seeded" in outcome().text
    project.build("seed", "--target=unit_test")
    assert outcome().status == "fail"


def test_the_package_and_the_shim_change_nothing_on_other_targets(tmp_path):
    files = {
        "models/a.sql": "select 1 as id",
        "models/b.sql": "select * from {{ ref('a') }}",
        "seeds/fixtures/some.csv": "id\n1\n",
        "tests/broken.sql": unit_test("nothing", "{{ nonsense() }}", oops=1),
    }
    project = v2_project(tmp_path, files, {"models": GUARD})
    project.build("compile")
    assert project.build("build", "--exclude=tag:unit_testing").outcomes.keys() == {"a", "b"}
    assert project.sql("select * from dev.b") == [(1,)]


def test_the_unit_test_target(tmp_path):
    config = {"vars": {"understudy_fixtures": MAPPING}, "models": GUARD}
    project = v2_project(tmp_path, FILES, config)
    run = project.dbt("build", "--target=unit_test", "--exclude=not_null_customers_name")
    red = {name for name, each in run.outcomes.items() if each.status in ("fail", "error")}
    assert red == {"exact"}, "\n".join(run[name].text for name in red)
    assert {run[name].status for name in ("rounded", "own_mocks")} == {"pass"}
    assert "3.8 -> 3.76" in run["exact"].text
    assert project.sql("select id, name from unit_test.totals") == [(101, "A")]

    project = v2_project(
        tmp_path / "unmapped", FILES, config | {"vars": {"understudy_fixtures": {}}}
    )
    run = project.dbt("run", "--target=unit_test", "--select=stg_orders")
    assert "raw.orders has no fixture" in run["stg_orders"].text
