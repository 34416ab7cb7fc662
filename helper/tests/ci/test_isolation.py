"""Nothing is written outside the branch's schemas, and the lines that a refusal prints work."""

import json
import re
import textwrap

import pytest
import yaml

from dbt_understudy.ci.branch import Branch

IGNORES_TARGET = """{% macro generate_schema_name(custom_schema_name, node) -%}
FIX
{{ custom_schema_name or target.schema }}
{%- endmacro %}"""

SNAPSHOT = """
{% snapshot history %}
{{ config(unique_key='id', strategy='check', check_cols='all'FIXED) }}
select * from {{ ref('orders') }}
{% endsnapshot %}
"""

EDIT = {"models/orders.sql": "select id, amount + 1 as amount from {{ ref('raw_orders') }}"}
SCHEMA = Branch("fix").schema("dev")


def ci(project, *args, branch="fix"):
    return project.understudy("ci", "--state", project.root / "state", "--branch", branch, *args)


def printed_lines(result):
    return textwrap.dedent(result.stderr.split("\n\n")[-1])


@pytest.mark.parametrize("package", [True, False])
def test_a_schema_macro_that_ignores_the_target(deployed, tables, package):
    project = deployed(
        "duckdb", {"macros/schemas.sql": IGNORES_TARGET.replace("FIX", "")}, package=package
    )
    before = tables(project)
    project.write(EDIT)
    refused = ci(project)
    assert refused.exit_code == 2
    assert "model revenue, in the schema marts" in refused.stderr
    assert "macros/schemas.sql" in refused.stderr
    assert ("understudy.branch_schema" in refused.stderr) == package
    assert tables(project) == before
    assert "could not finish" in project.read("target/ci/summary.md")

    project.write({"macros/schemas.sql": IGNORES_TARGET.replace("FIX", printed_lines(refused))})
    assert ci(project).exit_code == 0
    assert tables(project) - before == {f"{SCHEMA}.orders", f"{SCHEMA}_marts.revenue"}
    assert project.sql("select total from marts.revenue") == [(7807,)]


def test_a_snapshot_with_a_fixed_schema(deployed, tables):
    fixed = SNAPSHOT.replace("FIXED", ", target_schema='snapshots'")
    project = deployed("postgres", {"snapshots/history.sql": fixed})
    project.write(EDIT)
    refused = ci(project)
    assert refused.exit_code == 2
    assert "snapshot history, in the schema snapshots" in refused.stderr
    assert not tables(project, "z_pr%")

    config = yaml.safe_load(project.read("dbt_project.yml")) | yaml.safe_load(
        printed_lines(refused)
    )
    project.write(
        {"dbt_project.yml": config, "snapshots/history.sql": SNAPSHOT.replace("FIXED", "")}
    )
    assert ci(project).exit_code == 0
    assert f"{SCHEMA}.history" in tables(project)
    assert project.sql("select sum(amount) from snapshots.history") == [(7807,)]

    project.build("parse", "--target=prod", "--write-json", f"--target-path={project.root}/state")
    nodes = json.loads(project.read("state/manifest.json"))["nodes"]
    assert nodes["snapshot.shop.history"]["schema"] == "snapshots"
    assert "No model changed" in ci(project, "--dry-run").stdout


def test_stored_failures_and_files_count_too(deployed):
    project = deployed("duckdb", {"macros/schemas.sql": IGNORES_TARGET.replace("FIX", "")})
    project.write(
        {
            "tests/stored.sql": "{{ config(store_failures=true) }} select 1 as id",
            "models/export.sql": "{{ config(materialized='external') }} select 1 as id",
        }
    )
    refused = ci(project)
    assert refused.exit_code == 2
    assert "test stored, in the schema dbt_test__audit" in refused.stderr
    assert "model export, as files" in refused.stderr


def test_odd_branch_names_and_long_schemas(deployed, tables):
    project = deployed("postgres")
    long = "{{ config(schema='" + "m" * 40 + "END') }} select 1 as id"
    project.write({f"models/long_{end}.sql": long.replace("END", end) for end in "12"})
    names = ['it\'s/"a"; {{ 1 }} $HOME', "fix/café-crème", "x" * 199 + "1", "x" * 199 + "2"]
    for name in names:
        result = ci(project, branch=name)
        assert result.exit_code == 0, result.output
        assert "2 models: 2 new" in result.stdout
    built = tables(project, "z_pr%")
    assert len({table.split(".")[0] for table in built}) == 8

    preview = ci(project, "--cleanup", "--dry-run", branch=names[2])
    assert len(re.findall("Would drop", preview.stdout)) == 2
    assert tables(project, "z_pr%") == built
    ci(project, "--cleanup", branch=names[2])
    gone = built - tables(project, "z_pr%")
    assert len(gone) == 2
    assert all(map(Branch(names[2]).owns, gone))
