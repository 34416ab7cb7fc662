"""The SQL for the warehouses that `make test` has no adapter for, as sqlglot reads it."""

import random
import re
from decimal import Decimal

import pytest
import sqlglot
from dbt.context.providers import BaseDatabaseWrapper
from sqlglot import exp

from cases.core import AWKWARD
from dbt_understudy.diff.columns import Field, Pair, Type
from dbt_understudy.diff.queries import Queries
from harness import REPO

PLAIN = ["bigint", "decimal(10,2)", "double", "varchar(4)", "boolean", "date", "timestamp"]
SPARK = ["binary", "variant", "array<decimal(4,1)>", "map<string,struct<a:int,b:date>>"]

#: Each dialect's adapter and its parents, and its further types.
DIALECTS = {
    "snowflake": (["snowflake"], ["time", "timestamp_tz", "binary", "variant", "array", "geography"]),
    "bigquery": (["bigquery"], ["datetime", "bytes", "json", "array<struct<a numeric, b array<string>>>"]),
    "redshift": (["redshift", "postgres"], ["real", "timestamptz", "varbyte", "super", "geometry"]),
    "spark": (["spark"], SPARK),
    "databricks": (["databricks", "spark"], SPARK),
}  # fmt: skip
RECURSIVE = (
    "with recursive n (i) as (select 1 union all select i + 1 from n where i < 3) select i from n"
)


@pytest.fixture(scope="module")
def session(new_project):
    with new_project("duckdb").session() as session:
        yield session


@pytest.fixture(params=DIALECTS)
def dialect(request, session, monkeypatch):
    """Makes the package's macros dispatch as they would under that adapter."""
    prefixes = [*DIALECTS[request.param][0], "default"]
    monkeypatch.setattr(BaseDatabaseWrapper, "_get_adapter_macro_prefixes", lambda _: prefixes)
    session.macro("memo").clear()
    return request.param


@pytest.fixture
def types(dialect):
    return PLAIN + DIALECTS[dialect][1]


def parsed(sql, dialect):
    """One query, with nothing in it that this warehouse rejects and sqlglot lets by."""
    (tree,) = sqlglot.parse(sql, dialect)
    assert isinstance(tree, exp.Query)
    if dialect in ("bigquery", "redshift"):
        assert not tree.find(exp.Values)
        assert all(each.parent is tree for each in tree.find_all(exp.With) if each.recursive)
    if dialect == "bigquery":
        assert not tree.find(exp.DataTypeParam)
    return tree


def test_a_mock_of_every_type(session, dialect, types):
    columns = [
        {"name": f"{name} {given}", "type": name, "cells": given and "1\uffff\ufffe\uffff"}
        for name in types
        for given in (True, False)
    ]
    tree = parsed(session.macro("typed_select", columns, 2), dialect)
    assert tree.named_selects == [column["name"] for column in columns]


@pytest.mark.parametrize("precision", [None, 2])
def test_a_comparison_of_every_type(session, dialect, types, precision):
    shape = [("order", name, name, ["it's"]) for name in types]
    before, after = session.macro("comparison_frame", shape, precision)
    rows = session.macro("cell_rows", ["1\uffff"] * len(types))
    if dialect == "bigquery":
        after = after.replace(" except ", " except distinct ")  # As that adapter's `dbt.except()`.
    parsed(f"with understudy_subject as (select 1){before}{rows}{after}", dialect)


def test_cells_stay_text(session, dialect):
    rows = session.macro("cell_rows", ["".join(f"{text}\uffff" for text in AWKWARD)])
    if dialect == "redshift":
        rows = rows.replace("\\134", "\\\\")  # sqlglot knows no octal escape.
    tree = parsed(f"select c1 from {rows}", dialect)
    texts = [each.name for each in tree.find_all(exp.Literal, bfs=False) if each.is_string]
    assert texts == AWKWARD


def test_cells_hashes_and_losses(session, dialect, types):
    values = [session.macro("row_hash", ["a", "b"])]
    for name in types:
        type_ = session.macro("column_type", name)
        values += [session.macro(macro, "x", type_) for macro in ("as_cell", "loses_part")]
    parsed(f"select {', '.join(filter(None, values))} from t", dialect)


def test_the_clock_is_frozen(session, dialect):
    sql = "select current_date, current_timestamp, current_timestamp()"
    tree = parsed(session.macro("with_frozen_clock", sql, "2024-02-29 12:00:00"), dialect)
    assert ["2024-02-29" in each.sql() for each in tree.selects] == [True] * 3


def test_a_recursive_model(session, dialect):
    stage = session.macro("new_stage", {})
    sql = session.macro("assembled", stage, {"sql": RECURSIVE, "reads": []})
    parsed(session.macro("selected_from", sql, "i"), dialect)


def test_a_diff_of_every_type(session, dialect, types):
    known = session.macro("diff_types", types, "understudy_value", 2)
    fields = [Field(name, "x", Type(**known[name])) for name in types]
    pairs = [Pair(field, field, 2) for field in fields]
    text = session.macro("dialect")["text"]
    queries = Queries({"old": "a.t", "new": "b.t"}, "x > 0", pairs, 2, 5, text, frozenset([1]))
    for sql in (queries.check_keys(), queries.by_key("single"), queries.whole_rows("repeated")):
        parsed(sql, dialect)


@pytest.mark.parametrize("dialect", ["redshift"], indirect=True)
def test_redshift_refuses_a_statement_past_its_limit(session, dialect):
    with pytest.raises(Exception, match="at most 16000000"):
        session.macro("send", "é" * 8_000_001, False)


def test_redshift_inherits_no_macro_of_postgres():
    code = "".join(path.read_text() for path in REPO.glob("macros/**/*.sql"))
    postgres, redshift = (
        set(re.findall(rf"macro {it}__(\w+)", code)) for it in ("postgres", "redshift")
    )
    assert postgres
    assert postgres - redshift == set()


def test_floats_by_arithmetic_keep_twelve_digits(session):
    """What Snowflake and Redshift do is standard SQL, which DuckDB can run."""
    session.macro("memo").clear()
    rng = random.Random(1)
    floats = [rng.uniform(-9, 9) * 10.0 ** rng.randint(-scale, scale) for scale in (16, 300) * 100]
    floats += [10.0**power * near for power in range(-20, 20) for near in (1 - 1e-15, 1, 1 + 1e-15)]
    floats += [0.0, 5e-324, 1.7976931348623157e308]
    rows = ", ".join(f"({place}, '{each!r}'::double)" for place, each in enumerate(floats))
    text = session.macro("float_text", "x", None)
    texts = [
        it for (it,) in session.query(f"select {text} from (values {rows}) t (i, x) order by i")
    ]
    rounded = [Decimal(f"{each:.12g}") for each in floats]
    assert list(map(Decimal, texts)) == rounded
    assert len(set(texts)) == len(set(rounded))
