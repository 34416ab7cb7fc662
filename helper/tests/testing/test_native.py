"""dbt's own `unit_tests:`, unchanged, in a project that has not installed the package."""

import json

import pytest

ORDERS = {
    "input": "ref('orders')",
    "rows": [{"id": 1, "status": "paid"}, {"ID": 2, "day": "2024-01-02"}],
}
THIS = {"input": "this", "rows": [{"id": 1}]}


def rows(*values):
    return {"rows": [{"id": value} for value in values]}


def incremental(value):
    return {"macros": {"is_incremental": value}}


# name: (verdict, model, given, expect, further keys)
TESTS = {
    "dicts": ("pass", "paid", [ORDERS], rows(1), {}),
    "dicts_red": ("fail", "paid", [ORDERS], rows(2), {}),
    "empty": ("pass", "paid", [{"input": "ref('orders')", "rows": []}], rows(), {}),
    "csv": (
        "pass",
        "paid",
        [{"input": "ref('orders')", "format": "csv", "rows": "id,status\n1,paid\n2,\n"}],
        {"format": "csv", "rows": "id\n1\n"},
        {},
    ),
    "files": (
        "pass",
        "paid",
        [{"input": "ref('orders')", "format": "csv", "fixture": "some"}],
        {"format": "sql", "fixture": "one"},
        {},
    ),
    "sql_red": (
        "fail",
        "paid",
        [{"input": "ref('orders')", "format": "sql", "rows": "select 5 as id, 'paid' as status"}],
        rows(1),
        {},
    ),
    "source_and_seed": (
        "pass",
        "joined",
        [{"input": "source('raw', 'events')"} | rows(3), {"input": "ref('rates')"}],
        rows(6),
        {},
    ),
    "overrides": (
        "pass",
        "settings",
        [],
        rows(123),
        {"overrides": {"vars": {"a": 100}, "env_vars": {"B": "20"}, "macros": {"c": 3}}},
    ),
    "no_overrides_red": ("fail", "settings", [], rows(123), {}),
    "increment": ("pass", "growing", [ORDERS, THIS], rows(2), {"overrides": incremental(True)}),
    "full_run": ("pass", "growing", [ORDERS], rows(1, 2), {"overrides": incremental(False)}),
    "unknown_column": (
        "error",
        "paid",
        [{"input": "ref('orders')", "rows": [{"nope": 1}]}],
        rows(),
        {},
    ),
}

FILES = {
    "models/orders.sql": "select 1 as id, cast('x' as text) as status, current_date as day",
    "models/paid.sql": "select id from {{ ref('orders') }} where status = 'paid'",
    "models/joined.sql": "select id * rate as id from {{ source('raw', 'events') }}, {{ ref('rates') }}",
    "models/settings.sql": "select {{ var('a', 0) }} + {{ env_var('B', '0') }} + {{ c() }} as id",
    "models/growing.sql": """
        {{ config(materialized='incremental') }} select id from {{ ref('orders') }}
        {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}
    """,
    "models/plans_v1.sql": "select 1 as id",
    "models/plans_v2.sql": "select 2 as id",
    "macros/c.sql": "{% macro c() %}0{% endmacro %}",
    "seeds/rates.csv": "rate\n2\n",
    "tests/fixtures/some.csv": "id,status\n1,paid\n",
    "tests/fixtures/one.sql": "select 1 as id",
    "models/properties.yml": {
        "sources": [{"name": "raw", "tables": [{"name": "events"}]}],
        "models": [{"name": "plans", "versions": [{"v": 1}, {"v": 2}]}],
        "unit_tests": json.loads(
            json.dumps(
                [
                    {"name": "versions", "model": "plans", "given": [], "expect": rows(1)},
                    *(
                        {"name": name, "model": model, "given": given, "expect": expect} | more
                        for name, (_, model, given, expect, more) in TESTS.items()
                    ),
                ]
            )
        ),
    },
}


@pytest.fixture(scope="module")
def project(new_project, engine):
    return new_project(engine, FILES, package=False)


def test_the_verdicts_are_dbts_own_with_nothing_built(project):
    result = project.understudy("test", "--json")
    ours = {test["unique_id"]: test["status"] for test in json.loads(result.stdout)["tests"]}
    expected = {name: verdict for name, (verdict, *_) in TESTS.items()}
    expected |= {"versions_v1": "pass", "versions_v2": "fail"}
    assert {unique_id.split(".")[-1]: status for unique_id, status in ours.items()} == expected

    project.sql("create schema raw; create table raw.events (id int)")
    project.build("build", "--exclude-resource-type", "unit_test")
    project.dbt("test", "--write-json")
    theirs = json.loads(project.read("target/run_results.json"))["results"]
    assert ours == {each["unique_id"]: each["status"] for each in theirs}
