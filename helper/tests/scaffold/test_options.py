"""The options, the files that are left alone, and what may run on production."""

import csv
import json
import shutil

import pytest
import yaml

from dbt_understudy import files as files_module
from dbt_understudy.init.setup import init
from harness import REPO

FILES = {
    "models/s.yml": """
        sources:
          - name: raw
            tables:
              - name: people
                columns: [{name: id, data_tests: [unique]}]
              - name: orders
        models:
          - name: stg_orders
            columns:
              - name: person_id
                data_tests:
                  - relationships:
                      arguments: {to: ref('stg_people'), field: person_id}
    """,
    "models/stg_people.sql": "select id as person_id, name from {{ source('raw', 'people') }}",
    "models/stg_orders.sql": """
        select id, person_id, amount from {{ source('raw', 'orders') }} where amount > 10
    """,
    "models/per_person.sql": """
        {{ config(materialized='ephemeral') }}
        select person_id, sum(amount) as total from {{ ref('stg_orders') }} group by 1
    """,
    "models/totals.sql": """
        select name, total from {{ ref('stg_people') }}
        left join {{ ref('per_person') }} using (person_id)
    """,
}  # fmt: skip
RAW = """
    create schema raw;
    create table raw.people as select 5000 + i as id, 'Name ' || i as name
    from generate_series(1, 60) n (i);
    create table raw.orders as select i as id, 5001 + i % 50 as person_id, i as amount
    from generate_series(1, 200) n (i)
"""


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project("duckdb", FILES)
    project.sql(RAW)
    project.build("run", "--target", "prod", "--write-json")
    shutil.copytree(project.root / "target", project.root / "state")
    return project


@pytest.fixture
def shop(built):
    for folder in ("tests", "seeds"):
        shutil.rmtree(built.root / folder, ignore_errors=True)
    return built


def scaffold(project, *args, exit_code=0):
    result = project.understudy("scaffold", *args)
    assert result.exit_code == exit_code, result.output
    return result


def written(project):
    paths = [*project.root.glob("tests/**/*"), *project.root.glob("seeds/**/*")]
    return {p.relative_to(project.root).as_posix(): p.read_text() for p in paths if p.is_file()}


def rows(project, name):
    (path,) = project.root.glob(f"seeds/fixtures/*/{name}.csv")
    return list(csv.DictReader(path.read_text().splitlines()))


def test_where_brings_the_case_and_all_its_partners(shop):
    where = "stg_people: name = 'Name 17'"
    scaffold(shop, "-s", "totals", "--from", "prod", "--where", where, "--keep", "stg_people.name")
    # Person 17 has the orders 16, 66, 116 and 166.
    assert {"name": "Name 17", "total": "364"} in rows(shop, "totals__expected")


def test_through_mocks_the_ancestor_and_rows_caps_it(shop):
    scaffold(shop, "-s", "totals", "--from", "prod", "--through", "raw.orders", "--rows", 4)
    test = shop.read("tests/unit/totals.sql")
    assert "mock_source('raw', 'orders'" in test
    assert "mock_ref('stg_people'" in test
    assert "mock_ref('stg_orders'" not in test
    assert 0 < len(rows(shop, "totals__raw_orders")) <= 4
    assert shop.dbt("test", "-s", "tag:unit_testing")["totals"].status == "pass"


def test_state_finds_production_and_the_same_data_gives_the_same_files(shop):
    result = scaffold(shop, "-s", "totals", exit_code=2)
    assert "cannot be read on the target 'dev'" in result.stdout
    scaffold(shop, "-s", "totals", "--state", shop.root / "state")
    first = written(shop)
    shop.sql("create or replace table raw.orders as select * from raw.orders order by id desc")
    scaffold(shop, "-s", "totals", "--from", "prod", "--force")
    assert written(shop) == first


def test_existing_files_stay_without_force(shop):
    mine = {
        "tests/unit/stg_people.sql": "select 1 where false\n",
        "seeds/fixtures/stg_orders/stg_orders__expected.csv": "id\n1\n",
    }
    shop.write(mine)
    result = scaffold(shop, "-s", "stg_people", "stg_orders", exit_code=2)
    assert "stg_people: left as it is" in result.stdout
    assert "stg_orders__expected.csv exists" in result.stdout
    assert written(shop) == mine


def test_an_interrupted_run_leaves_no_test_and_can_be_repeated(shop, monkeypatch):
    def interrupt(draft, path):
        if path.suffix == ".yml":
            raise KeyboardInterrupt
        return draft.rename(path)

    with monkeypatch.context() as patch:
        patch.setattr(files_module.Path, "replace", interrupt)
        assert "Interrupted" in scaffold(shop, "-s", "stg_people", exit_code=2).stderr
    assert {name.rpartition(".")[2] for name in written(shop)} == {"csv"}
    assert "1 written" in scaffold(shop, "-s", "stg_people").stdout


def test_dry_run_prints_queries_that_run_and_writes_nothing(shop):
    output = scaffold(shop, "-s", "totals", "--from", "prod", "--dry-run").stdout
    queries = [query for query in output.split(";\n") if query.strip()]
    # The bound of docs/scaffolding.md is far above this; the data has no say in it.
    assert 5 < len(queries) < 20
    assert all(isinstance(shop.sql(query), list) for query in queries)
    assert any(shop.sql(query) for query in queries)
    assert not written(shop)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--mask", "nmae"], "Did you mean 'name'?"),
        (["--through", "stg_order"], "Did you mean 'stg_orders'?"),
        (["--where", "stg_people name = 1"], "INPUT: CONDITION"),
        (["--where", "stg_people: person_id = 0"], "no row of stg_people meets"),
        (["--where", "stg_people: true; drop table raw.people"], "must be one SQL condition"),
        (["--where", "stg_people: nope = 0"], "Its columns are person_id, name"),
    ],
)
def test_an_option_that_names_nothing_is_refused(shop, args, message):
    result = scaffold(shop, "-s", "totals", "--state", shop.root / "state", *args, exit_code=2)
    assert message in result.output
    assert not written(shop)


def test_models_that_get_no_test_say_why(new_project):
    source = "{{ source('raw', 'people') }}"
    models = {
        "models/empty.sql": f"select id from {source} where id < 0",
        "models/writes.sql": f"{{% do run_query('delete from raw.people') %}} from {source}",
        "models/dice.sql": f"select random() as luck from {source}",
        "models/file.sql": "select * from read_csv('people.csv')",
        "models/snake.py": "def model(dbt, session):\n    return dbt.source('raw', 'people')",
    }
    project = new_project("duckdb", {"models/s.yml": FILES["models/s.yml"]} | models)
    project.sql(RAW)
    output = scaffold(project, "-s", "*").stdout
    assert "empty: no test: it gives no rows on the target 'dev'" in output
    assert "writes: no test: it runs a statement other than select" in output
    assert "dice: no test: its rows differ from run to run" in output
    assert "file: no test: it reads read_csv(...)" in output
    assert "snake: no test: snake is a Python model" in output
    assert project.sql("select count(*) from raw.people") == [(60,)]
    assert not written(project)


def test_before_init_nothing_written_can_harm_the_project(new_project):
    project = new_project("duckdb", FILES, package=False, config={"seeds": {}})
    project.sql(RAW)
    assert "understudy init" in scaffold(project, "-s", "stg_people", exit_code=2).stderr
    assert not written(project)
    # Installed by hand, with no config for fixtures.
    project.install("understudy", REPO)
    scaffold(project, "-s", "stg_people")
    assert not project.build("seed", "--target", "prod").outcomes


def test_a_read_only_role_is_enough(new_project):
    project = new_project("postgres", FILES)
    role = f"reader_{project.warehouse.database}"
    project.sql(f"""{RAW};
        create role {role} login; alter role {role} set default_transaction_read_only = on;
        grant usage on schema raw to {role}; grant select on all tables in schema raw to {role}""")
    profiles = yaml.safe_load(project.read("profiles.yml"))
    profiles["shop"]["outputs"]["prod"] |= {"user": role, "threads": 2}
    project.write({"profiles.yml": profiles})
    result = scaffold(
        project,
        "-s",
        "stg_orders",
        "totals",
        "--from",
        "prod",
        "--through",
        "raw.orders,raw.people",
    )
    assert "2 written" in result.stdout


def test_fixture_target_gives_sources_that_the_whole_project_builds_on(new_project):
    project = new_project("duckdb", FILES)
    project.sql(RAW)
    project.write({"models/largest.sql": "select max(amount) as top from {{ ref('stg_orders') }}"})
    init(project.root, None, None, shim=True)
    scaffold(project, "-s", "*", "--fixture-target")
    mapping = yaml.safe_load(project.read("dbt_project.yml"))["vars"]["understudy_fixtures"]
    assert mapping == {"raw.orders": "fixture__raw_orders", "raw.people": "fixture__raw_people"}
    assert not (project.root / "tests").exists()

    project.sql("drop schema raw cascade")
    project.build("build", "--target", "unit_test")
    totals = project.sql("select name, total from unit_test.totals")
    assert {total is None for _, total in totals} == {True, False}
    assert "Name 1" not in json.dumps([name for name, _ in totals])
    people = {row["id"] for row in rows(project, "fixture__raw_people")}
    assert {row["person_id"] for row in rows(project, "fixture__raw_orders")} <= people
