"""Input past a stated limit is refused, and input just under it works."""

import pytest

from cases.case import expect, mock, typed
from harness.project import unit_test

ROWS, CHARACTERS, CHAIN = 10_000, 8_000_000, 200


def fixture_case(name, text):
    test = unit_test("total", mock("link_0", fixture=name), expect(f"id\n{text.count('\n') - 1}"))
    return {f"seeds/fixtures/{name}.csv": text.encode(), f"tests/test_{name}.sql": test}


@pytest.fixture(scope="module")
def run(new_project, engine):
    files = {
        "models/link_0.sql": typed(id="int", note="text"),
        "models/total.sql": "select count(*) as id from {{ ref('link_0') }}",
    }
    for n in range(1, CHAIN + 3):
        files[f"models/link_{n}.sql"] = f"select id + 1 as id from {{{{ ref('link_{n - 1}') }}}}"
    for name, n in [("chain_under", CHAIN + 1), ("chain_over", CHAIN + 2)]:
        files[f"tests/test_{name}.sql"] = unit_test(
            f"link_{n}", mock("link_0", "id\n0"), expect(f"id\n{n}")
        )
    files |= fixture_case("rows_under", "id\n" + "1\n" * ROWS)
    files |= fixture_case("rows_over", "id\n" + "1\n" * (ROWS + 1))
    files |= fixture_case("size_under", "note\n" + "x" * (CHARACTERS - 10) + "\n")
    files |= fixture_case("size_over", "note\n" + "x" * CHARACTERS + "\n")
    return new_project(engine, files).dbt("test")


@pytest.mark.parametrize(
    ("name", "limit"),
    [("rows", "10000 rows"), ("size", "8000000 characters"), ("chain", "200 models")],
)
def test_limit(run, name, limit):
    assert run[f"test_{name}_under"].status == "pass", run[f"test_{name}_under"].text[:500]
    assert run[f"test_{name}_over"].status == "error"
    assert limit in run[f"test_{name}_over"].text
