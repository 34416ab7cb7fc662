"""`understudy import-dbtmock`"""

import pytest

DEFINITION = """
{
    "name": "Totals, {{ 'by' }} customer",
    "model": "model.shop.totals",
    "mocks": {
        "source.shop.raw.orders": {
            "filepath": "mocks/orders.csv",
            "types": {"customer_id": "INT64", "amount": "FLOAT64", "fee": "NUMERIC", "paid": "BOOL",
                      "at": "DATETIME", "tags": "ARRAY<STRING>", "note": "STRING"}
        },
        "seed.shop.customers": {"filepath": "mocks/customers.csv"},
    },
    "output": {"filepath": "mocks/totals.csv", "types": {"total": "FLOAT64"}}
}
"""
FILES = {
    "models/sources.yml": {"sources": [{"name": "raw", "tables": [{"name": "orders"}]}]},
    "models/stg_orders.sql": "select * from {{ source('raw', 'orders') }} where paid",
    "models/totals.sql": """
        select c.name, sum(o.amount) as total, sum(o.fee) as fee, count(o.note) as notes
        from {{ ref('stg_orders') }} o join {{ ref('customers') }} c on c.id = o.customer_id group by 1
    """,
    "seeds/customers.csv": "id,name\n9,real\n",
    "unit_tests/totals.json": DEFINITION,
    "mocks/orders.csv": 'customer_id,amount,fee,paid,at,tags,note\n1,0.1,0.000000001,true,2024-01-01,"[""a""]",null\n1,0.2,0,true,,,""\n',
    "mocks/customers.csv": "id,name\n1,A\n",
    "mocks/totals.csv": "name,total,fee,notes\nA,0.3,0.000000001,1\n",
}
IMPORT = ("import-dbtmock", "--tests", "unit_tests")


def test_an_imported_suite_passes_and_can_fail(new_project, engine):
    project = new_project(engine, FILES)
    result = project.understudy(*IMPORT)
    assert "Wrote tests/unit/totals_by_customer.sql" in result.stdout
    assert project.understudy(*IMPORT).stdout == ""
    run = project.dbt("test", "--select", "tag:unit_testing")
    assert run["totals_by_customer"].status == "pass", run.output
    project.write({"models/stg_orders.sql": FILES["models/stg_orders.sql"] + " and amount > 0.1"})
    assert project.understudy("test").exit_code == 1


@pytest.fixture(scope="module")
def shop(new_project):
    return new_project("duckdb", FILES)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("model.shop.totals", "model.shop.total", "did you mean model.shop.totals"),
        ("mocks/totals.csv", "mocks/none.csv", "none.csv"),
        ('"output"', '"outptu"', 'needs "output"'),
        ('"model":', "model:", "line 3"),
    ],
)
def test_a_wrong_definition_is_named_and_nothing_is_written(shop, old, new, says):
    shop.write({"unit_tests/wrong.json": DEFINITION.replace(old, new).replace("Totals", "Other")})
    result = shop.understudy(*IMPORT)
    assert result.exit_code == 2
    assert "wrong.json" in result.stderr
    assert says in result.stderr
    assert not (shop.root / "tests").exists()
