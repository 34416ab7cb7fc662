"""The shim: one `dbt build` runs the real DAG on seeded fixtures."""

import pytest

from cases.case import expect, mock
from harness.project import unit_test

SHIM = """
    {% macro ref() %}{{ return(understudy.shim('ref', varargs, kwargs)) }}{% endmacro %}
    {% macro source() %}{{ return(understudy.shim('source', varargs, kwargs)) }}{% endmacro %}
"""
GUARD = {"+pre-hook": "{{ understudy.shim('guard') }}"}
MAPPING = {"raw.orders": "some_orders", "customers": "some_customers"}


def expected(name, seed, **arguments):
    arguments["compare_model"] = f"ref('{seed}')"
    return {"understudy.expect_rows": {"name": name, "arguments": arguments}}


def not_null(column):
    return [{"name": column, "data_tests": ["not_null"]}]


FILES = {
    "macros/understudy_shim.sql": SHIM,
    "seeds/fixtures/some_orders.csv": "customer_id,amount\n1,1.5\n1,2.26\n",
    "seeds/fixtures/some_customers.csv": "id,name\n1,A\n2,\n",
    "seeds/fixtures/right.csv": "name,total,id\nA,3.8,99\n",
    "seeds/fixtures/wrong.csv": "name,total\nA,3.8\n",
    "models/customers.sql": "select * from {{ source('raw', 'customers') }}",
    "models/calendar.sql": "select 1 as day_number",
    "models/stg_orders.sql": "select * from {{ source('raw', 'orders') }}",
    "models/totals.sql": """
        {{ config(materialized='incremental', post_hook="update {{ this }} set id = id + 100") }}
        select c.id, c.name, sum(o.amount) as total
        from {{ ref('stg_orders') }} o join {{ ref('customers') }} c on c.id = o.customer_id
        group by 1, 2
    """,
    "models/properties.yml": {
        "sources": [
            {
                "name": "raw",
                "tables": [
                    {"name": "orders", "columns": not_null("amount")},
                    {"name": "customers", "columns": not_null("id")},
                ],
            }
        ],
        "models": [
            {"name": "customers", "columns": not_null("name")},
            {
                "name": "totals",
                "data_tests": [
                    expected("rounded", "right", precision=1, exclude_columns=["id"]),
                    expected("exact", "wrong"),
                ],
            },
        ],
        "exposures": [
            {
                "name": "board",
                "type": "dashboard",
                "owner": {"name": "Team"},
                "depends_on": ["ref('customers')"],
            }
        ],
    },
    "tests/own_mocks.sql": unit_test(
        "totals",
        mock("stg_orders", "customer_id,amount\n5,1"),
        mock("customers", "id,name\n5,E"),
        expect("name\nE"),
    ),
}


@pytest.fixture
def shop(new_project, engine):
    def create(files=None, mapping=MAPPING):
        config = {"vars": {"understudy_fixtures": mapping}, "models": GUARD}
        return new_project(engine, FILES | (files or {}), config=config)

    return create


def test_one_build_runs_the_dag_on_fixtures(shop):
    project = shop()
    run = project.dbt(
        "build", "--target=unit_test", "--threads=4", "--exclude", "not_null_customers_name"
    )
    red = {
        name
        for name, each in run.outcomes.items()
        if each.status not in ("pass", "success", "no-op")
    }
    assert red == {"exact"}, run.output
    assert "3.8 -> 3.76" in run["exact"].text
    assert project.sql("select id, name from unit_test.totals") == [(101, "A")]

    run = project.dbt("test", "--target=unit_test")
    assert run["not_null_customers_name"].status == "fail"
    assert run["source_not_null_raw_orders_amount"].status == "pass"
    project.write({"seeds/fixtures/some_orders.csv": "customer_id,amount\n1,\n"})
    run = project.dbt(
        "test", "--target=unit_test", "--select", "source:raw.orders", "tag:unit_testing"
    )
    assert run["source_not_null_raw_orders_amount"].status == "fail"
    assert {"rounded", "exact", "own_mocks"} <= run.outcomes.keys()


def test_a_source_without_a_fixture_is_an_error_only_for_a_selected_model(shop):
    project = shop(mapping={"customers": "some_customers"})
    project.build("build", "--target=unit_test", "--select", "calendar")
    run = project.dbt("run", "--target=unit_test", "--select", "stg_orders")
    assert "raw.orders has no fixture" in run["stg_orders"].text


def test_a_misspelt_mapping_is_refused(shop):
    run = shop(mapping=MAPPING | {"calender": "right"}).dbt("run", "--target=unit_test")
    assert "Did you mean 'calendar'" in run["calendar"].text


def test_nothing_is_built_outside_the_targets_own_schemas(shop):
    naming = """
        {% macro generate_schema_name(name, node) %}
        {{ target.schema if node.resource_type == 'seed' else 'prod' }}
        {% endmacro %}
    """
    project = shop({"macros/naming.sql": naming})
    project.sql("create schema prod; create table prod.stg_orders as select 7 as kept")
    run = project.dbt("build", "--target=unit_test", "--exclude-resource-type", "test")
    for name in ("stg_orders", "calendar"):
        assert "outside the unit-test target's own" in run[name].text
    assert project.sql("select * from prod.stg_orders") == [(7,)]
    assert project.sql(
        "select count(*) from information_schema.tables where table_schema = 'prod'"
    ) == [(1,)]


def test_other_targets_compile_the_same_sql_and_load_no_fixture(shop):
    project = shop()
    with_shim = project.build("compile", "--write-json", "--target-path=before")
    assert not project.build("seed").outcomes
    assert project.dbt("test", "--select", "tag:unit_testing").outcomes.keys() == {"own_mocks"}

    reached = project.manifest("before")["macros"]["macro.understudy.shim"]["depends_on"]["macros"]
    assert reached == []
    project.write({"macros/understudy_shim.sql": None})
    assert project.build("compile").outcomes == with_shim.outcomes
