"""What only a second run, or another dbt command or flag, can show."""

import subprocess
import sys
from pathlib import Path

import pytest

from cases.case import NO_ROWS, expect, held, mock
from harness.project import unit_test

MODELS = {
    "models/orders.sql": "select 1 as id, 'x' as status",
    "models/paid.sql": "select id from {{ ref('orders') }} where status = 'paid'",
}
ORDER = mock("orders", "id,status\n1,paid")
GREEN = unit_test("paid", ORDER, expect("id\n1"))
RED = unit_test("paid", ORDER, expect("id\n2"))
UNIT = ("test", "--select", "tag:unit_testing")


def test_a12_a_broken_test_harms_no_other_command(project):
    broken = {
        "subject": unit_test("nothing", ORDER, NO_ROWS),
        "argument": "{% call understudy.unit_test('paid', 'x', nope=1, group='nope') %}{% endcall %}",
        "body": unit_test("paid", "{{ nothing.at_all() }}{{ 1 / 0 }}"),
        "hidden": unit_test("hidden", ORDER, expect("id\n2"), expect("id\n2")),
    }
    project.write(
        MODELS
        | {f"tests/bad_{name}.sql": text for name, text in broken.items()}
        | {
            "tests/good.sql": GREEN,
            "models/hidden.sql": "{{ config(access='private', group='g') }} select 1 as id",
            "models/groups.yml": {"groups": [{"name": "g", "owner": {"name": "Team"}}]},
        }
    )
    for command in (["parse"], ["run"], ["compile"], ["docs", "generate"]):
        project.build(*command)
    statuses = {name: each.status for name, each in project.dbt(*UNIT).outcomes.items()}
    assert statuses == {"good": "pass"} | {f"bad_{name}": "error" for name in broken}


def test_a13_edits_count_under_partial_parsing(project):
    test = unit_test("doubled", mock("orders", fixture="some"), expect("id,rate\n1,2"))
    project.write(
        MODELS
        | {
            "models/doubled.sql": "select id, rate from {{ ref('orders') }}, {{ ref('rates') }}",
            "seeds/rates.csv": "rate\n2\n",
            "seeds/fixtures/some.csv": "id\n1\n",
            "tests/edit.sql": test,
        }
    )
    assert project.dbt(*UNIT)["edit"].status == "pass"
    project.write({"seeds/fixtures/some.csv": "id\n5\n"})
    run = project.dbt(*UNIT, "--no-use-colors")
    assert "1 -> 5" in run["edit"].text
    assert "Starting full parse" not in run.output
    project.write({"seeds/fixtures/some.csv": "id\n1\n", "seeds/rates.csv": "rate\n3\n"})
    assert "2 -> 3" in project.dbt(*UNIT, "--no-use-colors")["edit"].text


def test_a15_a_renamed_column_is_refused_before_the_rebuild(project):
    project.write(
        MODELS
        | {
            "models/middle.sql": "select * from {{ ref('orders') }}",
            "models/last.sql": "select * from {{ ref('middle') }}",
            "tests/direct.sql": GREEN,
            "tests/by_star.sql": unit_test("last", mock("middle", "status\nx"), expect("id\nnull")),
        }
    )
    project.build("build")
    project.write({"models/orders.sql": "select 1 as id, 'x' as status_code"})
    run = project.dbt(*UNIT)
    for name in ("direct", "by_star"):
        assert run[name].status == "error"
        assert "did you mean 'status_code'" in run[name].text.lower()


def test_a18_a_wrong_test_fails_however_it_is_run(new_project, engine):
    fixtures = {"seeds": {"shop": {"fixtures": {"+enabled": False}}}}
    wrong = unit_test("paid", mock("orders", fixture="some"), expect("id\n2"))
    files = MODELS | {
        "data/fixtures/deep/some.csv": "id,status\n1,paid\n",
        "tests/wrong.sql": wrong,
    }
    files |= {"models/child.sql": "select * from {{ ref('paid') }}"}
    files |= {
        f"tests/own_{n}.sql": unit_test(
            "paid", mock("orders", f"id,status\n{n},paid"), expect(f"id\n{n}")
        )
        for n in range(8)
    }
    project = new_project(engine, files, config={"seed-paths": ["data"]} | fixtures)
    state = str(project.root / "state")
    project.build("run", "--target=prod", "--target-path", state, "--write-json")
    for command in (
        ["test", "--defer", "--state", state],
        ["test", "--threads=4"],
        ["build", "--full-refresh", "--write-json"],
        ["retry"],
    ):
        run = project.dbt(*command)
        assert run["wrong"].status == "fail", command
        assert {o.status for name, o in run.outcomes.items() if name.startswith("own")} <= {"pass"}
    assert run["child"].status == "skipped"


def test_a_deferred_table_gives_the_types_of_a_model_without_sql(project):
    python = "def model(dbt, session):\n    return None\n"
    project.write(
        MODELS | {"tests/zip.sql": unit_test("paid", mock("orders", "id,status\n1.5,x"), NO_ROWS)}
    )
    state = str(project.root / "state")
    project.build("run", "--target=prod", "--target-path", state, "--write-json")
    project.write({"models/orders.sql": None, "models/orders.py": python})
    assert project.dbt(*UNIT)["zip"].status == "pass"
    assert "1.5 does not fit" in project.dbt(*UNIT, "--defer", "--state", state)["zip"].text


def test_a22_a_lost_subject_or_a_doubled_fixture_is_refused_on_every_run(project):
    twice = unit_test("orders", expect(fixture="same"))
    project.write(MODELS | {"tests/lost.sql": GREEN, "tests/twice.sql": twice})
    project.write({"seeds/fixtures/a/same.csv": "id\n1\n"})
    assert project.dbt(*UNIT).success
    project.write({"models/paid.sql": None, "models/paid_up.sql": MODELS["models/paid.sql"]})
    project.write({"seeds/fixtures/b/same.csv": "id\n1\n"})
    for _ in range(2):
        run = project.dbt(*UNIT)
        assert "Did you mean 'paid_up'" in run["lost"].text
        assert "seeds/fixtures/a/same.csv, seeds/fixtures/b/same.csv" in run["twice"].text


def test_a_test_is_selected_with_its_subject(duckdb_project):
    project = duckdb_project
    versions = {"name": "plans", "versions": [{"v": 1}, {"v": 2, "defined_in": "new_plans"}]}
    snapshot = {"name": "history", "relation": "ref('orders')"}
    snapshot["config"] = {"strategy": "check", "check_cols": "all", "unique_key": "id"}
    subjects = ["paid", "plans", "fees", "history", "secret"]
    project.write(
        MODELS
        | {f"tests/on_{name}.sql": unit_test(name, NO_ROWS) for name in subjects}
        | dict.fromkeys(
            [
                "models/plans_v1.sql",
                "models/new_plans.sql",
                "models/secret.sql",
                "billing/models/fees.sql",
            ],
            "select 1 as id",
        )
        | {
            "billing/dbt_project.yml": {"name": "billing"},
            "snapshots/history.yml": {"snapshots": [snapshot]},
            "models/properties.yml": {
                "groups": [{"name": "g", "owner": {"name": "Team"}}],
                "models": [
                    versions,
                    {"name": "secret", "config": {"access": "private", "group": "g"}},
                ],
            },
        }
    )
    project.install("billing", project.root / "billing")
    project.build("parse", "--write-json")
    nodes = project.manifest()["nodes"]
    assert {name: nodes[f"test.shop.on_{name}"]["depends_on"]["nodes"] for name in subjects} == {
        "paid": ["model.shop.paid"],
        "plans": ["model.shop.plans.v2"],
        "fees": ["model.billing.fees"],
        "history": ["snapshot.shop.history"],
        "secret": ["model.shop.secret"],
    }
    ours = [node for node in nodes.values() if node["package_name"] == "understudy"]
    assert ours == []


def test_severity_colors_and_stored_failures(project):
    project.write(
        MODELS | {"tests/red.sql": RED, "tests/mild.sql": "{{ config(severity='warn') }}" + RED}
    )
    run = project.dbt(*UNIT, "--store-failures", "--no-use-colors")
    assert (run["red"].status, run["mild"].status) == ("fail", "warn")
    assert "\x1b" not in run.output
    assert sorted(project.sql("select * from dev_dbt_test__audit.red")) == [
        ("paid: the description", "actual", 1, 'id="1"'),
        ("paid: the description", "expected", 1, 'id="2"'),
    ]
    assert "\x1b[31m" in project.dbt(*UNIT, "--use-colors")["red"].text


def test_skip_targets(new_project):
    config = {"vars": {"understudy_skip_targets": ["prod"]}}
    project = new_project("duckdb", MODELS | {"tests/red.sql": RED}, config=config)
    assert not project.dbt("test", "--target=prod").outcomes
    assert project.dbt("test")["red"].status == "fail"


def test_a_plain_test_only_reads_and_takes_three_statements(project):
    other = MODELS["models/paid.sql"] + " and id > 0"
    again = unit_test("positive", ORDER, expect("id\n1"))
    project.write(
        MODELS
        | {
            "models/positive.sql": other,
            "tests/t1.sql": GREEN,
            "tests/t2.sql": again,
            "tests/t3.sql": again,
        }
    )
    found = {}
    for name, sql in project.dbt(*UNIT).statements:
        # dbt-duckdb lists its databases once an invocation, under whichever node comes first.
        if sql.strip().lower() not in ("begin", "commit") and "duckdb_databases" not in sql:
            found.setdefault(name, []).append(sql)
    # The first also learns the columns of the mocked model; the second, those of its subject.
    assert sorted(len(found[name]) for name in ("t1", "t2", "t3")) == [2, 3, 4]
    assert not any("create" in sql.lower() for name in ("t1", "t2", "t3") for sql in found[name])


def test_a_case_with_scratch_tables_stores_its_failures_as_the_profiles_role(project):
    growing = "{{ config(materialized='incremental') }} select id from {{ ref('orders') }}"
    red = unit_test("growing", held("id\n5"), mock("orders", "id\n6"), expect("id\n6"))
    project.write(MODELS | {"models/growing.sql": growing, "tests/red.sql": red})
    is_postgres = project.warehouse.name == "postgres"
    if is_postgres:
        role = f"owner_of_{project.warehouse.database}"
        project.sql(f"create role {role} superuser")
        profiles = project.read("profiles.yml").replace("  user:", f"  role: {role}\n      user:")
        project.write({"profiles.yml": profiles})
    assert project.dbt(*UNIT, "--store-failures")["red"].status == "fail"
    assert project.sql("select row_values from dev_dbt_test__audit.red") == [('id="5"',)]
    if is_postgres:
        assert project.sql("select tableowner from pg_tables where tablename = 'red'") == [(role,)]


def test_a12_a_model_made_private_under_partial_parsing_stops_nothing(duckdb_project):
    def properties(access):
        groups = [{"name": "g", "owner": {"name": "Team"}}]
        models = [{"name": "paid", "group": "g", "access": access}]
        return {"models/properties.yml": {"groups": groups, "models": models}}

    for files in (
        MODELS | {"tests/green.sql": GREEN} | properties("protected"),
        properties("private"),
    ):
        duckdb_project.write(files)
        assert duckdb_project.dbt("test", "--select", "paid")["green"].status == "pass"


def test_b13_a_killed_test_leaves_nothing_behind(project):
    stuck = """
        {{ config(materialized='incremental', sql_header="create function kept(x int) " ~
           ('as x' if target.type == 'duckdb' else "returns int as 'select 1' language sql")) }}
        select id from {{ ref('orders') }}
    """
    # The hook runs once the header and every scratch table stand.
    hook = "delete from {{ this }} {% if execute %}{{ print('halfway') }}{{ run_query('select ' ~ var('wait')) }}{% endif %}"
    wait = "pg_sleep(60)" if project.warehouse.name == "postgres" else "sleep_ms(60000)"
    test = unit_test("stuck", held("id\n5"), mock("orders", "id\n6"), NO_ROWS)
    code = f"{{{{ config(post_hook={hook!r}) }}}}{stuck}"
    project.write(MODELS | {"models/stuck.sql": code, "tests/killed.sql": test})
    project.sql("create schema dev; create table dev.stuck as select 1 as id")
    command = [
        Path(sys.executable).with_name("dbt"),
        "test",
        f"--vars=wait: {wait}",
        *project.location,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as dbt:
        assert any("halfway" in line for line in dbt.stdout)
        dbt.kill()
    assert project.sql("select * from dev.stuck") == [(1,)]
    assert not project.sql(
        "select 1 from information_schema.tables where table_name like 'understudy%'"
    )
    with pytest.raises(Exception, match="kept"):
        project.sql("select kept(1)")
