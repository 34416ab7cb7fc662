"""The example shop: its data, its own unit tests on each engine, and scaffold on all of it."""

import runpy

import pytest

from harness import REPO, Project

copy_shop = runpy.run_path(REPO / "integration_tests/demo.py")["copy_shop"]


@pytest.fixture(scope="module")
def new_shop(new_project, tmp_path_factory):
    def create(engine, **settings):
        root = copy_shop(tmp_path_factory.mktemp("shop"), **settings)
        own = {name: (root / name).read_bytes() for name in ("dbt_project.yml", "packages.yml")}
        shop = Project(root, new_project(engine).warehouse, {})
        shop.write(own)
        return shop

    return create


def test_the_raw_data_is_what_its_generator_writes(tmp_path):
    runpy.run_path(REPO / "seeds/generate.py")["write"](tmp_path)
    made = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert made == {path.name: path.read_text() for path in REPO.glob("seeds/*.csv")}


def test_its_unit_tests_pass_on_an_empty_database_and_under_the_unit_test_target(new_shop, engine):
    shop = new_shop(engine)
    run = shop.build("test", "--select", "tag:unit_testing")
    assert set(run.outcomes) == {path.stem for path in shop.root.glob("tests/unit/*.sql")}

    # The same tests, and the DAG built on fixtures, notice a bug.
    path = "models/marts/customers.sql"
    shop.write({path: shop.read(path).replace("when stage <> 'refunded'", "when true")})
    run = shop.dbt(
        "build",
        "--target",
        "unit_test",
        "--select",
        "+customers",
        "+stg_products",
        "--exclude",
        "test_name:unique",
        "test_name:not_null",
    )
    failed = {
        name for name, outcome in run.outcomes.items() if outcome.status not in ("pass", "success")
    }
    assert len(failed) == 2, run.output
    assert all(run[name].status == "fail" and "lifetime_value" in run[name].text for name in failed)


def test_every_model_gets_a_test_that_passes(new_shop):
    shop = new_shop("duckdb", unit_tests=False)
    shop.build("seed", "--target", "prod")
    shop.build("run", "--target", "prod")
    result = shop.understudy("scaffold", "--select", "*", "--from", "prod")
    assert "\n13 written.\n" in result.stdout, result.output
    assert "missed" not in result.stdout
    shop.sql("drop schema prod cascade")
    assert len(shop.build("test", "--select", "tag:unit_testing").outcomes) == 13
