"""Every kind of node that a branch can build."""

from dbt_understudy.ci.branch import Branch

FILES = {
    "functions/twice.sql": "select x * 2",
    "functions/twice.yml": {
        "functions": [
            {
                "name": "twice",
                "arguments": [{"name": "x", "data_type": "integer"}],
                "returns": {"data_type": "integer"},
            }
        ]
    },
    "models/fleeting.sql": """
        {{ config(materialized='ephemeral') }} select * from {{ ref('raw_orders') }}
    """,
    "models/doubled.sql": """
        {{ config(materialized='incremental', unique_key='id') }}
        select id, {{ function('twice') }}(amount) as amount from {{ ref('fleeting') }}
    """,
    "models/seen.sql": "{{ config(materialized='view') }} select * from {{ ref('doubled') }}",
    "tests/early.sql": """
        {{ config(tags='unit_testing') }} select * from {{ ref('fleeting') }} where false
    """,
    "tests/small.sql": """
        {{ config(store_failures=true, severity='warn') }}
        select * from {{ ref('fleeting') }} where {{ function('twice') }}(amount) = 3
    """,
}


def test_seeds_functions_views_and_stored_failures(deployed):
    project = deployed("postgres", FILES)
    schema = Branch("fix").schema("dev")

    def ci(*flags):
        return project.understudy("ci", "--state", project.root / "state", "--branch=fix", *flags)

    project.write({"seeds/raw_orders.csv": "id,amount\n1,1\n"})
    assert ci("--select", "raw_orders", "doubled", "seen").exit_code == 0
    assert project.sql(f"select * from {schema}.seen") == [(1, 2)]

    project.write({"functions/twice.sql": "select x * 3"})
    result = ci()
    assert result.exit_code == 0, result.output
    assert project.sql(f"select * from {schema}.seen") == [(1, 3)]
    assert project.sql(f"select * from {schema}_dbt_test__audit.small") == [(1, 1)]
    assert "1 warned" in result.stdout
    assert project.sql("select prod.twice(1)") == [(2,)]


def test_a_hook_that_fails_fails_the_run(deployed):
    project = deployed("duckdb")
    config = project.read("dbt_project.yml") + "on-run-start: select nothing\n"
    project.write({"dbt_project.yml": config, "models/extra.sql": "select 1 as id"})
    result = project.understudy("ci", "--state", project.root / "state", "--branch", "fix")
    assert result.exit_code == 1
    assert "error shop-on-run-start-0" in result.stdout
