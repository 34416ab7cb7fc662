"""Seeded properties of the engine, called as the helper calls it."""

import random
from collections import Counter
from decimal import Decimal

import pytest

from cases.case import typed
from dbt_understudy.tables import csv_text

PIECES = [
    "",
    " ",
    ",",
    "|",
    ";",
    "\t",
    '"',
    "'",
    "\\",
    "\n",
    "null",
    "--",
    "{{",
    "%s",
    "é",
    "😀",
    "a",
    "0",
    "1.5",
]


@pytest.fixture(scope="module")
def session(new_project, engine):
    files = {
        "models/given.sql": typed(a="text", b="text", n="decimal(20,4)"),
        "models/same.sql": "select * from {{ ref('given') }}",
    }
    with new_project(engine, files).session() as session:
        yield session


def case(mock, expectation=None):
    return {
        "model": "same",
        "mocks": [{"macro": "mock_ref", "name": "given"} | mock],
        "expectations": [{"macro": "expect_rows"} | (expectation or {})],
    }


def text(rng):
    return None if rng.random() < 0.2 else "".join(rng.choices(PIECES, k=rng.randint(0, 3)))


def test_any_text_reaches_the_model_unchanged(session):
    rng = random.Random(1)
    for size in [rng.randint(1, 12) for _ in range(24)] + [300]:
        names = ["a", "b"][: rng.randint(1, 2)]
        rows = [[text(rng) for _ in names] for _ in range(size)]
        dicts = [dict(zip(names, row, strict=True)) for row in rows]
        for mock in ({"block": csv_text(names, rows)}, {"rows": dicts}):
            given = session.macro("subject_rows", case(mock))["rows"]
            assert [row[: len(names)] for row in given] == rows


def test_a_case_passes_exactly_when_the_rows_are_the_same_multiset(session):
    rng = random.Random(2)
    values = [{"a": a, "n": n} for a in (None, "", "x") for n in (None, "1", "1.5")]
    verdicts = Counter()
    for _ in range(40):
        actual = rng.choices(values, k=rng.randint(1, 5))
        expected = rng.sample(actual, len(actual))
        if rng.random() < 0.6:
            expected[rng.randrange(len(expected)) :: 5] = [rng.choice(actual + values[:2])]
        same = Counter(map(str, actual)) == Counter(map(str, expected))
        verdict = session.macro("run_case", case({"rows": actual}, {"rows": expected}))
        assert verdict["passed"] == same, (actual, expected)
        verdicts[same] += 1
    assert min(verdicts.values()) >= 10


def test_a_number_is_equal_in_every_spelling_and_to_no_other(session):
    rng = random.Random(3)
    for _ in range(20):
        number = Decimal(rng.randint(-(10**9), 10**9)).scaleb(-rng.randint(0, 4))
        mock = {"rows": [{"n": str(number)}]}
        spellings = [
            f"{number:.6f}",
            f"{number:e}",
            f"{number:+,.5f}",
            f"{number:.5f}".replace(".", ","),
        ]
        for cell, same in [(rng.choice(spellings), True), (str(number + Decimal("1e-9")), False)]:
            assert session.macro("run_case", case(mock, {"rows": [{"n": cell}]}))["passed"] == same
