"""data-diff's configuration, flags and JSON, on models that dbt builds."""

import json

import pytest

VARS = {
    "prod_schema": "{{ env_var('PROD', 'prod') }}",
    "prod_custom_schema": "prod_<custom_schema>",
}
ORDERS = """
    select * from (values (1, 'a', 10.004, 5), (2, 'b', 20.0, 6), (3, 'c', 30.0, 7))
    t (id, status, amount, loaded)
"""
EDITED = """
    select * from (values (1, 'a', 10.001, 9), (2, 'z', 20.0, 9), (4, 'd', 40.0, 9))
    t (id, status, amount, loaded)
"""
TWO_COLUMNS = "select 1 as a, 2 as b, 3 as c"


def column(name, **properties):
    return {"name": name} | properties


#: For each model: its properties, and the key that they give.
KEYS = {
    "model_meta": ({"config": {"meta": {"primary-key": ["A", "b"]}}}, ["a", "b"]),
    "old_meta": ({"meta": {"primary-key": "b"}}, ["b"]),
    "column_meta": (
        {
            "columns": [
                column("a", data_tests=["unique"]),
                column("b", config={"meta": {"primary-key": True}}),
            ]
        },
        ["b"],
    ),
    "column_tag": ({"columns": [column("c", config={"tags": ["primary-key"]})]}, ["c"]),
    "table_constraint": (
        {"constraints": [{"type": "primary_key", "columns": ["b", "c"]}]},
        ["b", "c"],
    ),
    "column_constraint": ({"columns": [column("b", constraints=[{"type": "primary_key"}])]}, ["b"]),
    "unique_key": ({"config": {"unique_key": ["c", "a"]}}, ["c", "a"]),
    "expression": (
        {"data_tests": [{"unique": {"arguments": {"column_name": "(a || ',' || c)"}}}]},
        ["a", "c"],
    ),
    "combination": (
        {
            "data_tests": [
                {
                    "unique_combination_of_columns": {
                        "arguments": {"combination_of_columns": ["a", "b"]}
                    }
                }
            ]
        },
        ["a", "b"],
    ),
    "undeclared": ({}, []),
}
DATADIFF = {"filter": "id < 3 -- recent", "exclude_columns": ["LOADED"]}
FILES = {
    "models/orders.sql": ORDERS,
    "models/middle.sql": "{{ config(materialized='ephemeral') }} select * from {{ ref('orders') }}",
    "models/a_total.sql": """
        {{ config(schema='marts') }}
        select count(*) as n, sum(amount) as total from {{ ref('middle') }}
    """,
    "models/filtered.sql": "select * from {{ ref('orders') }}",
    "models/same.sql": "select 1 as id",
    "macros/tests.sql": """
        {% test unique_combination_of_columns(model, combination_of_columns) %}{% endtest %}
    """,
    "models/schema.yml": {
        "models": [
            {"name": "orders", "columns": [column("id", data_tests=["unique"])]},
            {
                "name": "filtered",
                "config": {"meta": {"primary-key": "id", "datafold": {"datadiff": DATADIFF}}},
            },
            *({"name": name} | properties for name, (properties, _) in KEYS.items()),
        ]
    },
} | {f"models/keys/{name}.sql": TWO_COLUMNS for name in KEYS}


@pytest.fixture(scope="module")
def project(new_project):
    config = {"vars": {"data_diff": VARS}, "models": {"+materialized": "table"}}
    project = new_project("duckdb", FILES, config=config, package=False)
    project.build("run", "--target=prod", "--write-json", f"--target-path={project.root}/state")
    project.build("run", "--select", "keys", "--target=unit_test")
    project.write({"models/orders.sql": EDITED})
    project.build("run", "--write-json", "--exclude", "keys")
    return project


def test_the_last_run_in_dag_order_with_its_results_untouched(project, diff_json):
    before = project.read("target/run_results.json")
    status, diffs = diff_json(project, "--dbt")
    assert status == 1
    assert list(diffs) == ["orders", "filtered", "a_total", "same"]
    assert diffs["a_total"]["dataset1"] == ["shop", "prod_marts", "a_total"]
    assert project.read("target/run_results.json") == before

    filtered = diffs["filtered"]["summary"]
    assert filtered["rows"]["total"] == {"dataset1": 2, "dataset2": 2}
    assert filtered["stats"]["diffCounts"] == {"status": 1, "amount": 1}


def test_the_json_has_data_diffs_shape(project, diff_json):
    _, diffs = diff_json(project, "--select", "orders", "-c", "status")
    described = [
        {"name": "id", "type": "INTEGER", "kind": "integer"},
        {"name": "status", "type": "VARCHAR", "kind": "string"},
        {"name": "amount", "type": "DECIMAL(5,3)", "kind": "float"},
        {"name": "loaded", "type": "INTEGER", "kind": "integer"},
    ]

    def whole(key, status):
        return [{"id": {"isPK": True, "value": key}, "status": {"isPK": False, "value": status}}]

    assert diffs["orders"] == {
        "status": "success",
        "result": "different",
        "model": "model.shop.orders",
        "dataset1": ["shop", "prod", "orders"],
        "dataset2": ["shop", "dev", "orders"],
        "rows": {
            "exclusive": {"dataset1": whole("3", "c"), "dataset2": whole("4", "d")},
            "diff": [
                {
                    "id": {"dataset1": "2", "dataset2": "2", "isDiff": False, "isPK": True},
                    "status": {"dataset1": "b", "dataset2": "z", "isDiff": True, "isPK": False},
                }
            ],
        },
        "summary": {
            "rows": {
                "total": {"dataset1": 3, "dataset2": 3},
                "exclusive": {"dataset1": 1, "dataset2": 1},
                "updated": 1,
                "unchanged": 1,
            },
            "stats": {"diffCounts": {"status": 1}},
            "duplicateKeys": {"dataset1": 0, "dataset2": 0},
        },
        "columns": {
            "dataset1": described,
            "dataset2": described,
            "primaryKey": ["id"],
            "exclusive": {"dataset1": [], "dataset2": []},
            "typeChanged": [],
        },
        "new": False,
        "cause": None,
        "version": "1.1.0",
    }


def test_each_way_to_declare_a_key(project, diff_json):
    status, diffs = diff_json(project, "--select", "keys", "--target", "unit_test")
    assert status == 0
    found = {name: diff["columns"]["primaryKey"] for name, diff in diffs.items()}
    assert found == {name: key for name, (_, key) in KEYS.items()}


def test_flags_override_the_models_own_settings(project, diff_json):
    flags = ["-w", "id > 1", "-c", "loaded,amount", "--key", "status", "--stats"]
    _, diffs = diff_json(project, "--select", "filtered", *flags)
    assert diffs["filtered"]["rows"] is None
    assert diffs["filtered"]["summary"]["rows"]["exclusive"] == {"dataset1": 2, "dataset2": 2}
    assert list(diffs["filtered"]["summary"]["stats"]["diffCounts"]) == ["amount", "loaded"]


@pytest.mark.parametrize(("precision", "status"), [(2, 0), (3, 1)])
def test_precision(project, diff_json, precision, status):
    flags = ["-w", "id = 1", "-c", "amount", "--precision", precision]
    assert diff_json(project, "--select", "orders", *flags)[0] == status


def test_a_manifest_file_locates_production_and_tells_whose_code_changed(
    project, diff_json, monkeypatch
):
    monkeypatch.setenv("PROD", "elsewhere")
    project.write({"state/prod.json": project.read("state/manifest.json")})
    _, diffs = diff_json(project, "--state", project.root / "state/prod.json")
    assert {name: (diff["cause"], diff["result"]) for name, diff in diffs.items()} == {
        "orders": ("changed", "different"),
        "filtered": ("inherited", "different"),
        "a_total": ("inherited", "different"),
        "same": ("unchanged", "identical"),
    }


def test_data_diffs_names_for_the_folders_and_the_last_runs_target(project, tmp_path):
    from click.testing import CliRunner

    from dbt_understudy.cli import main

    target = f"--target-path={tmp_path}"
    project.build("run", "--select", "undeclared", "--target=unit_test", "--write-json", target)
    folders = [f"--dbt-project-dir={project.root}", f"--dbt-profiles-dir={project.root}"]
    result = CliRunner().invoke(
        main, ["diff", "--json", *folders, target, "-pd", "SHOP", "-ps", "PROD"]
    )
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["dataset2"] == ["shop", "unit_test", "undeclared"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-s", "nothing"], "holds no model"),
        (["-s", "orders", "-ps", "prdo"], "schema shop.prdo is missing"),
        (["-s", "orders", "--key", "idd"], "Did you mean 'id'?"),
        (["-s", "orders", "-w", "id = 1", "-c", "stats"], "Did you mean 'status'?"),
        (["-s", "orders", "-w", "nope > 1"], "nope"),
        (["-s", "orders", "--state", "absent"], "there is no absent"),
        (["-s", "orders", "--state", "target/run_results.json"], "is not a manifest"),
        (["-s", "a_total", "--vars", "data_diff: {prod_schema: prod}"], "prod_<custom_schema>"),
        (["--target", "unit_test"], "The last dbt run built"),
        (["--target-path", "empty"], "Run `dbt run` first"),
    ],
)
def test_a_slip_is_an_error_that_names_the_fix(project, flags, message):
    result = project.understudy("diff", "--stats", *flags)
    assert result.exit_code == 2
    assert message in result.output
