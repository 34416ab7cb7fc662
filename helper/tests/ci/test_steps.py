"""What each step runs, and what the reports then say."""

from xml.etree import ElementTree

import pytest

from dbt_understudy.ci.branch import Branch

UNIT_TEST = """
    {% call understudy.unit_test('greetings', 'greets by name') %}
      {{ understudy.mock_ref('customers', fixture='people') }}
      {{ understudy.expect_rows(rows=[{'line': 'Hi Lin'}]) }}
    {% endcall %}
"""
NATIVE = {
    "name": "sums",
    "model": "revenue",
    "given": [{"input": "ref('orders')", "rows": [{"amount": 1}, {"amount": 2}]}],
    "expect": {"rows": [{"total": 3}]},
}
FILES = {
    "tests/greets.sql": UNIT_TEST,
    "seeds/fixtures/people.csv": "id,name\n1,Lin\n",
    "models/unit.yml": {"unit_tests": [NATIVE]},
    "models/slow.sql": "{{ config(tags='skip-ci') }} select * from {{ ref('orders') }}",
    "models/landed.sql": """
        -- depends_on: {{ ref('raw_orders') }}
        select count(*) as n from {{ source('raw', 'raw_orders') }}
    """,
    "models/sources.yml": {
        "sources": [
            {"name": "raw", "schema": "{{ target.schema }}", "tables": [{"name": "raw_orders"}]}
        ]
    },
}
FEWER = {"models/orders.sql": "select id, amount from {{ ref('raw_orders') }} where id < 3"}
SCHEMA = Branch("fix").schema("dev")


@pytest.fixture(scope="module")
def shop(deployed):
    return deployed("duckdb", FILES, package=True)


@pytest.fixture
def ci(shop):
    """Runs `ci` with some files changed, and puts them back."""

    def run(files, *args):
        before = {it: shop.read(it) if (shop.root / it).exists() else None for it in files}
        shop.write(files)
        try:
            return shop.understudy("ci", "--state", shop.root / "state", "--branch", "fix", *args)
        finally:
            shop.write(before)

    return run


def junit(shop):
    """For each suite, whether each case passed."""
    return {
        suite.get("name"): {
            case.get("name"): case.find("failure") is None and case.find("error") is None
            for case in suite.iter("testcase")
        }
        for suite in ElementTree.fromstring(shop.read("target/ci/junit.xml")).iter("testsuite")
    }


def test_a_difference_is_reported_in_counts_and_passes(shop, ci, tables, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "step.md"))
    result = ci(FEWER)
    assert result.exit_code == 0, result.output
    assert tables(shop, "z_pr%") == {f"{SCHEMA}.orders", f"{SCHEMA}_marts.revenue"}
    summary = shop.read("target/ci/summary.md")
    assert "| Unit tests | 2 passed |\n| Build | 2 passed |\n| Data tests | 3 passed |" in summary
    assert "Tagged `skip-ci`, and not built: `slow`." in summary
    assert "| `revenue` | **different** | inherits a change |" in summary
    assert (tmp_path / "step.md").read_text() == summary
    assert list(junit(shop)) == ["Unit tests", "Build", "Data tests", "Data diff"]
    shared = [shop.read(f"target/ci/{it}") for it in ("summary.md", "junit.xml", "diff.html")]
    assert not any("7777" in text for text in [result.output, *shared])


def test_fail_on_diff_with_samples(shop, ci):
    assert ci(FEWER, "--fail-on-diff", "--samples").exit_code == 1
    assert "7777" in shop.read("target/ci/summary.md")
    assert junit(shop)["Data diff"] == {"orders": False, "revenue": False}


def test_a_fixture_that_breaks_a_unit_test_stops_the_run(shop, ci, tables):
    result = ci(FEWER | {"seeds/fixtures/people.csv": "id,name\n1,Kim\n"})
    assert result.exit_code == 1
    assert "Hi Kim" in shop.read("target/ci/summary.md")
    assert list(junit(shop)) == ["Unit tests"]
    assert not tables(shop, "z_pr%")


def test_data_tests_read_the_branch_and_one_failure_hides_no_other(shop, ci, monkeypatch):
    monkeypatch.setenv("DBT_FAIL_FAST", "true")
    broken = "select 1 as id, cast(null as integer) as amount from {{ ref('raw_orders') }}"
    assert ci({"models/orders.sql": broken}).exit_code == 1
    assert junit(shop)["Data tests"] == {
        "not_null_orders_id": True,
        "unique_orders_id": False,
        "not_null_revenue_total": False,
    }
    assert "Duplicate keys: 0 in production, 1 here" in shop.read("target/ci/summary.md")


def test_a_model_that_does_not_build_fails_and_its_error_stays_out_of_the_comment(shop, ci):
    broken = (
        "select id, cast('x' || amount as int) as amount from {{ ref('raw_orders') }} where id = 3"
    )
    result = ci({"models/orders.sql": broken, "models/extra.sql": "select 1 as id"})
    assert result.exit_code == 1
    assert "x7777" in result.stdout
    summary = shop.read("target/ci/summary.md")
    assert "7777" not in summary
    assert "because of an error above them: `revenue`" in summary
    assert "because a model was not built: 3 data tests" in summary
    assert "| `extra` | **new** |" in summary


def test_a_change_to_no_model_says_so_and_runs_a_new_test(shop, ci):
    result = ci({})
    assert result.exit_code == 0
    assert "No model changed: nothing to build." in result.stdout
    assert ci({"tests/none.sql": "select * from {{ ref('orders') }}"}).exit_code == 1
    assert junit(shop)["Data tests"] == {"none": False}


def test_select_replaces_the_selection_and_a_source_stays_productions(shop, ci):
    assert ci(FEWER, "--select", "landed", "--fail-on-diff").exit_code == 0
    assert junit(shop)["Build"] == junit(shop)["Data diff"] == {"landed": True}


def test_dry_run_writes_nothing(shop, ci, tables):
    shop.sql(
        f"create schema if not exists {SCHEMA}; create or replace table {SCHEMA}.old as select 1"
    )
    before = tables(shop)
    result = ci(FEWER, "--dry-run", "--select", "state:modified+,orders")
    assert result.exit_code == 0
    assert f"Would drop shop.{SCHEMA}," in result.stdout
    assert f"Would build model orders in {SCHEMA}." in result.stdout
    assert "revenue" not in result.stdout
    assert tables(shop) == before


def test_shards_split_the_unit_tests_and_only_the_first_builds(shop, ci, tables):
    assert ci(FEWER, "--shard", "1/2", "--no-diff").exit_code == 0
    first, built = junit(shop), tables(shop, "z_pr%")
    assert ci(FEWER, "--shard", "2/2").exit_code == 0
    second = junit(shop)
    assert (list(first), list(second)) == (["Unit tests", "Build", "Data tests"], ["Unit tests"])
    assert len(first["Unit tests"]) == len(second["Unit tests"]) == 1
    assert first["Unit tests"] != second["Unit tests"]
    assert tables(shop, "z_pr%") == built != set()


@pytest.mark.parametrize("shard", ["0/2", "3/2", "2", "a/b"])
def test_a_bad_shard(ci, shard):
    result = ci({}, "--shard", shard)
    assert result.exit_code == 2
    assert "I from 1 to N" in result.stderr
