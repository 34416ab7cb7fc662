"""`understudy test`: its verdicts, output and exit status."""

import json
from xml.etree import ElementTree

import pytest

from cases.case import NO_ROWS, expect, mock
from harness.project import unit_test

ORDER = mock("orders", "id,status\n1,paid")
GREEN, RED = (unit_test("paid", ORDER, expect(f"id\n{n}")) for n in (1, 2))
MODELS = {
    "models/orders.sql": "select 1 as id, 'x' as status",
    "models/paid.sql": "select id, status from {{ ref('orders') }} where status = 'paid'",
}
TESTS = {
    "green": GREEN,
    "red": RED,
    "markup": unit_test("paid", ORDER, expect(rows=[{"status": "<b>&]]>\x07"}])),
    "refused": unit_test("paid", ORDER),
    "mild": "{{ config(severity='warn') }}" + RED,
    "tolerant": "{{ config(error_if='> 5', warn_if='> 5') }}" + RED,
    "inverted": "{{ config(error_if='= 0') }}" + GREEN,
    "own_sql": GREEN + "union all select 'a', 'b', 1, 'c'",
    "only_tagged": "{{ config(tags=['unit_testing']) }} select 1 as one",
}


@pytest.fixture(scope="module")
def shop(new_project):
    files = MODELS | {f"tests/{name}.sql": text for name, text in TESTS.items()}
    files |= {
        "tests/data_test.sql": "select * from {{ ref('paid') }}",
        "models/untested.sql": "select 1 as id",
        "models/fixed.sql": "select count(*) as n from information_schema.schemata where false",
        "tests/on_fixed.sql": unit_test("fixed", expect("n\n0")),
    }
    return new_project("duckdb", files)


def test_verdicts_equal_dbts_and_reach_junit_and_json(shop):
    result = shop.understudy("test", "--json", "--junit", shop.root / "out/junit.xml")
    assert result.exit_code == 1
    document = json.loads(result.stdout)
    statuses = {test["name"]: test["status"] for test in document["tests"]}
    theirs = shop.dbt("test", "--select", "tag:unit_testing").outcomes
    assert statuses == {name: outcome.status for name, outcome in theirs.items()}
    assert document["summary"] == {"pass": 3, "fail": 5, "error": 1, "warn": 1}

    suite = ElementTree.parse(shop.root / "out/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("10", "5", "1")
    assert "<b>&]]>" in suite.find("testcase[@name='markup']/failure").text


def test_selection_colors_and_exit_status(shop):
    green = shop.understudy("test", "--select", "green", "mild", "--use-colors", color=True)
    assert green.exit_code == 0
    assert "\x1b[32m" in green.stdout

    red = shop.understudy("test", "-s", "paid", "--exclude", "markup", "refused")
    assert red.exit_code == 1
    assert "FAIL red (tests/red.sql)" in red.stdout
    assert "on_fixed" not in red.stdout
    assert "\x1b" not in red.stdout

    nothing = shop.understudy("test", "--select", "tag:unit_tesing")
    assert (nothing.exit_code, nothing.stdout) == (2, "")
    assert "No unit test is selected" in nothing.stderr


def test_coverage(shop):
    result = shop.understudy("test", "--coverage", "--json", "--exclude", "markup")
    assert json.loads(result.stdout)["coverage"] == {
        "models": 4,
        "untested": ["orders", "untested"],
        "uncompared_columns": {"paid": ["status"]},
        "hard_coded_tables": {"fixed": ["information_schema.schemata"]},
    }
    assert "2 of 4 models have a unit test" in result.stderr


@pytest.mark.parametrize(
    ("files", "says"),
    [
        (
            {"seeds/fixtures/latin.csv": "name\ncafé\n".encode("cp1252")},
            "fixtures/latin.csv is not UTF-8",
        ),
        ({"models/paid.sql": "select {{ oops"}, "models/paid.sql"),
        ({"profiles.yml": None}, "shop"),
    ],
)
def test_a_project_that_dbt_cannot_read_is_exit_2(new_project, files, says):
    project = new_project("duckdb", MODELS | {"tests/green.sql": GREEN})
    project.write(files)
    result = project.understudy("test")
    assert result.exit_code == 2
    assert says in result.stderr


def test_update_rewrites_only_what_is_safe_to(duckdb_project, monkeypatch):
    project = duckdb_project
    orders = mock("orders", "id,status\n3,paid\n1,paid\n2,paid")
    project.write(
        MODELS
        | {
            "tests/stale.sql": unit_test("paid", orders, expect(fixture="stale")),
            "tests/inline.sql": RED,
            "tests/shared.sql": unit_test("paid", ORDER, expect(fixture="both")),
            "tests/sharer.sql": unit_test("paid", mock("orders", fixture="both"), NO_ROWS),
            "seeds/fixtures/stale.csv": "ID;Status\n2;old\n1;old\n",
            "seeds/fixtures/both.csv": "id,status\n7,void\n",
        }
    )
    with monkeypatch.context() as patch:
        patch.setattr("dbt_understudy.testing.command._on_terminal", lambda: True)
        declined = project.understudy("test", "--update", input="n\n")
    assert declined.output.index("old -> paid") < declined.output.index(
        "Rewrite seeds/fixtures/stale.csv"
    )
    assert "old" in project.read("seeds/fixtures/stale.csv")

    result = project.understudy("test", "--update")
    assert project.read("seeds/fixtures/stale.csv") == "id,status\n2,paid\n1,paid\n3,paid\n"
    assert project.read("seeds/fixtures/both.csv") == "id,status\n7,void\n"
    assert "a mock in sharer uses both too" in result.stdout
    assert "not in a fixture" in result.stdout
    assert (result.exit_code, "2 failed, 2 passed" in result.stdout) == (1, True)
