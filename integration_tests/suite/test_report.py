"""What a failure shows."""

import textwrap

import pytest

from cases.case import expect, mock
from harness.project import unit_test

WIDE = [f"column_{n}" for n in range(30)]


@pytest.fixture(scope="module")
def run(new_project):
    small = "select * from (values (1, 'a', 10), (2, 'b ', 25), (4, null, 40), (4, null, 40)) t(id, name, total)"
    files = {
        "models/small.sql": small,
        "tests/small_rows.sql": unit_test(
            "small", expect('id,name,total\n1,a,10\n2,b,25\n3,"",30')
        ),
        "models/wide.sql": f"select {', '.join(f'range as {name}' for name in WIDE)} from range(100)",
        "tests/wide_rows.sql": unit_test(
            "wide",
            expect(rows=[dict.fromkeys(WIDE, n) | {"column_25": -n - 1} for n in range(100)]),
        ),
        "models/long.sql": "select 1 as id, repeat('x', 500) || 'b' || repeat('y', 500) as text",
        "tests/long_text.sql": unit_test(
            "long", expect(rows=[{"id": 1, "text": "x" * 500 + "a" + "y" * 500}])
        ),
        "models/named.sql": "select id, name from {{ ref('small') }}",
        "tests/null_shown.sql": unit_test("named", mock("small", "id\n1"), expect("name\na")),
        "tests/other_cause.sql": unit_test("named", mock("small", "id\n1"), expect("id\n2")),
        "tests/refused.sql": unit_test("small", expect("nme\na")),
    }
    return new_project("duckdb", files).dbt("test", "--no-use-colors")


def test_missing_extra_and_changed_rows(run):
    report = """
        small: the description
        Rows: 1 changed, 1 missing, 2 extra

            id | name      | total
          - 3  | ""        | 30
          + 4  | NULL      | 40   (x2)
          ~ 2  | b -> "b " | 25
    """
    assert run["small_rows"].text.startswith(textwrap.dedent(report).lstrip())


def test_a_wide_and_long_diff_stays_short_and_shows_the_changed_column(run):
    text = run["wide_rows"].text
    assert "Rows: 100 changed" in text
    assert "column_25" in text
    assert "-3 -> 2" in text
    assert "92 more rows, 22 more columns" in text
    assert len(text.splitlines()) < 20


def test_long_texts_are_shown_where_they_part(run):
    assert "xxxayyy" in run["long_text"].text
    assert "xxxbyyy" in run["long_text"].text
    assert len(run["long_text"].text) < 400


def test_a_refusal_names_the_case_without_a_trail_of_macros(run):
    assert "small: the description" in run["refused"].text
    assert "in macro" not in run["refused"].text


def test_a_left_out_column_is_blamed_only_where_it_may_be_the_cause(run):
    assert "leaves name NULL" in run["null_shown"].text
    assert "leaves" not in run["other_cause"].text
