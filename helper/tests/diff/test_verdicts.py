"""Small tables that diff tools get wrong, all compared in one invocation on each engine."""

import pytest


def rows(columns, *values):
    return f"select * from (values {', '.join(f'({row})' for row in values)}) t ({columns})"


def value(old, new):
    """One row, whose value goes from `old` to `new`."""
    return f"select 1 as id, {old} as v", f"select 1 as id, {new} as v"


def key(*names):
    return {"config": {"meta": {"primary-key": list(names)}}}


def unique(*names):
    return {"columns": [{"name": name, "data_tests": ["unique"]} for name in names]}


SAME = {
    "nulls": value("null::int", "null::int"),
    "float_sum": value("0.1::float8 + 0.2::float8", "0.3::float8"),
    "float_noise_at_a_rounding_edge": value(
        "'1.0000000000049998'::float8", "'1.0000000000050002'::float8"
    ),
    "float_zeros": value("'0'::float8", "'-0'::float8"),
    "not_a_number": value("'nan'::float8", "'nan'::float8"),
    "json_key_order": value("""'{"a": 1, "b": 2}'::json""", """'{"b":2,"a":1}'::json"""),
    "time_zones": value(
        "'2024-01-01 12:00:00+00'::timestamptz", "'2024-01-01 14:00:00+02'::timestamptz"
    ),
    "float_array": value("array[0.1::float8 + 0.2::float8]", "array[0.3::float8]"),
}
CHANGED = {
    "c5_small_decimals": value("0.0001::decimal(9,4)", "0.0004::decimal(9,4)"),
    "c5_sign": value("12.50::decimal(9,2)", "-12.50::decimal(9,2)"),
    "c5_empty_array": value("array[]::int[]", "null::int[]"),
    "c8_json": value("""'{"a": 1}'::json""", """'{"a": 2}'::json"""),
    "empty_text": value("''::text", "null::text"),
    "null_text": value("'null'::text", "null::text"),
    "padded_text": value("'x'::text", "'x '::text"),
    "letter_case": value("'x'::text", "'X'::text"),
    "twelfth_digit": value("1.00000000001::float8", "1.00000000002::float8"),
    "huge_floats": value("'1.7e308'::float8", "'-1.7e308'::float8"),
    "tiny_floats": value("'1e-320'::float8", "'0'::float8"),
    "float_to_nan": value("1::float8", "'nan'::float8"),
    "float_to_null": value("1::float8", "null::float8"),
    "single_floats": value("1.0000001::real", "1.0000002::real"),
    "large_integers": value("9007199254740992", "9007199254740993"),
    "microsecond": value("'2024-01-01 00:00:00.000001'::timestamp", "'2024-01-01'::timestamp"),
    "intervals": value("interval '1 day'", "interval '25 hours'"),
    "booleans": value("true", "false"),
}
RETYPED = {
    "int_to_decimal": (value("80", "80.00::decimal(9,2)"), 0),
    "wider_decimal": (value("1.5::decimal(9,2)", "1.5::decimal(18,4)"), 0),
    "finer_decimal": (value("1.5::decimal(9,2)", "1.5001::decimal(18,4)"), 1),
    "widest_decimals": (value("'1e30'::decimal(38,0)", "1.5::decimal(38,30)"), 1),
    "int_to_fraction": (value("1", "1.25::decimal(9,2)"), 1),
    "decimal_to_float": (value("0.00001::decimal(9,5)", "0.00001::float8"), 0),
    "real_to_double": (value("19.99::real", "19.99::float8"), 0),
    "date_to_midnight": (value("date '2024-01-01'", "timestamp '2024-01-01'"), 0),
    "date_to_evening": (value("date '2024-01-01'", "timestamp '2024-01-01 17:45'"), 1),
    "int_to_text": (value("501", "'501'::text"), 0),
    "int_to_padded_text": (value("501", "'00501'::text"), 1),
}
ODD_NAMES = 'id, "order", "Mixed Case", "a""b%s", mark, k0, c0'
CASES = {
    **SAME,
    **CHANGED,
    **{name: tables for name, (tables, _) in RETYPED.items()},
    "c1": (rows("id, v", "null, 'a'", "1, 'b'"), rows("id, v", "null, 'z'", "1, 'b'")),
    "c1_lookalikes": (
        rows("id, v", "null, 1", "'null', 2", "'', 3"),
        rows("id, v", "'', 3", "'null', 2", "null, 1"),
    ),
    "c2": (
        rows("id, v", "1, 'a'", "2, 'b'", "3, 'c'"),
        rows("id, v", "1, 'a'", "1, 'a'", "2, 'z'", "3, 'c'"),
    ),
    "c2_same": (rows("id, v", "1, 'a'", "1, 'b'"), rows("id, v", "1, 'b'", "1, 'a'")),
    "c3_pairs": (
        rows("a, b, v", "1, 11, 'x'", "11, 1, 'y'"),
        rows("a, b, v", "1, 11, 'y'", "11, 1, 'x'"),
        key("a", "b"),
    ),
    "c3_dates": (
        rows("id, v", "date '2024-01-01', 1", "date '2024-01-02', 2"),
        rows("id, v", "date '2024-01-01', 1", "date '2024-01-02', 3"),
    ),
    "c3_text": (
        rows("id, v", "'é', 1", "'e', 2", "'a@b', 3"),
        rows("id, v", "'é', 9", "'e', 2", "'a@c', 3"),
    ),
    "c4": value("2::int", "999::bigint"),
    "c4_decimal": value("2::int", "999::decimal(9,2)"),
    "c6": (rows("id, email", "1, 'a'"), rows("id, email", "1, 'b'"), unique("id", "email")),
    "c7": (
        rows("v, gone", "'x', 1", "'x', 1", "'y', 1", "null, 1"),
        rows("v, fresh", "'x', 1", "'y', 1", "'y', 1", "'y', 1", "null, 1"),
        {},
    ),
    "c7_json": (
        *(
            rows("v, f", f"'{text}'::json, {f}")
            for text, f in [
                ('{"a":1,"b":2}', "0.3::float8"),
                ('{"b":2, "a":1}', "0.1::float8 + 0.2::float8"),
            ]
        ),
        {},
    ),
    "c8_emptied": (rows("id", "1", "2"), "select 1 as id where false"),
    "c8_filled": ("select 1 as id where false", rows("id", "1", "2")),
    "c8_both_empty": ("select 1 as id where false", "select 1 as id where false"),
    "c8_new": (None, rows("id", "1", "2")),
    "c9_view": (
        "select 1 as id, 1 as v",
        "select 1 as id, cast(v as int) as v from (select v from dev.c2 offset 0) t",
    ),
    "c10": (None, "select 1 as id"),
    "v": value("1", "2"),
    "unbuilt": ("select 1 as id", None),
    "odd_names": (rows(ODD_NAMES, "1, 1, 1, 1, 1, 1, 1"), rows(ODD_NAMES, "1, 2, 1, 2, 1, 1, 2")),
    "retyped_key": (rows("id, v", "1, 1", "2, 2"), rows("id, v", "'1', 1", "'2', 3")),
    "renamed_key": ("select 1 as old_id, 1 as v", "select 1 as id, 2 as v"),
    "nothing_shared": ("select 1 as a", "select 1 as b"),
    "reordered": ("select 1 as id, 2 as a, 3 as b", "select 3 as b, 2 as a, 1 as id"),
    "wide": tuple(
        f"select 1 as id, {', '.join(f'{n + step * (n == 999)} as c{n}' for n in range(1200))}"
        for step in (0, 1)
    ),
}

ONE_TYPE = "both sides have one type here"
#: The tables that an engine cannot hold, and why.
LACKS = {
    "snowflake": {
        **dict.fromkeys(["c4", "real_to_double"], ONE_TYPE),
        "intervals": "the emulator has no interval columns",
        "float_array": "an array's items have no type, so its floats compare by their text",
        "widest_decimals": "the emulator keeps number(38,0) in 64 bits",
    },
    "bigquery": {
        **dict.fromkeys(["c4", "real_to_double", "wider_decimal", "finer_decimal"], ONE_TYPE),
        "c5_empty_array": "a table keeps a NULL array as an empty one",
        "widest_decimals": "the emulator has 38 digits, not 76",
    },
}


@pytest.fixture(scope="module")
def project(tables_project, engine):
    cases = {name: case for name, case in CASES.items() if name not in LACKS.get(engine, {})}
    return tables_project(engine, cases)


@pytest.fixture(scope="module")
def run(project, diff_json):
    return diff_json(project, "--select", "shop", "--threads", 3)


@pytest.fixture
def diffs(run, engine):
    class Diffs(dict):
        def __missing__(self, name):
            pytest.skip(f"{engine}: {LACKS[engine][name]}")

    return Diffs(run[1])


def counts(diff):
    """Rows removed, added, changed and unchanged."""
    assert diff["status"] == "success", diff["error"]
    found = diff["summary"]["rows"]
    return (*found["exclusive"].values(), found["updated"], found["unchanged"])


def change(diff, column="v"):
    (row,) = diff["rows"]["diff"]
    assert row[column]["isDiff"]
    return row[column]["dataset1"], row[column]["dataset2"]


@pytest.mark.parametrize("name", [*SAME, "c1_lookalikes", "c7_json", "c8_both_empty", "reordered"])
def test_equal_values_are_identical(diffs, name):
    assert counts(diffs[name])[:3] == (0, 0, 0)
    assert diffs[name]["result"] == "identical"


@pytest.mark.parametrize("name", CHANGED)
def test_c5_close_values_differ(diffs, name):
    assert counts(diffs[name]) == (0, 0, 1, 0)
    assert diffs[name]["result"] == "different"
    old, new = change(diffs[name])
    assert old != new


@pytest.mark.parametrize("name", RETYPED)
def test_a_retyped_column_is_compared_by_value(diffs, name):
    assert counts(diffs[name])[2] == RETYPED[name][1]
    assert (diffs[name]["result"], diffs[name]["columns"]["typeChanged"]) == ("different", ["v"])


def test_c1_a_row_with_a_null_key_changes(diffs):
    assert counts(diffs["c1"]) == (0, 0, 1, 1)
    assert change(diffs["c1"]) == ("a", "z")


def test_c2_duplicates_are_reported_and_the_rest_compared(diffs):
    assert diffs["c2"]["summary"]["duplicateKeys"] == {"dataset1": 0, "dataset2": 1}
    assert counts(diffs["c2"]) == (0, 1, 1, 2)
    assert change(diffs["c2"]) == ("b", "z")


def test_c2_equal_duplicates_are_reported_but_no_difference(diffs):
    assert diffs["c2_same"]["summary"]["duplicateKeys"] == {"dataset1": 1, "dataset2": 1}
    assert diffs["c2_same"]["result"] == "identical"


def test_c3_keys_stay_distinct(diffs):
    assert counts(diffs["c3_pairs"]) == (0, 0, 2, 0)
    assert counts(diffs["c3_dates"]) == (0, 0, 1, 1)
    assert counts(diffs["c3_text"]) == (1, 1, 1, 1)
    assert diffs["c3_text"]["rows"]["diff"][0]["id"]["dataset1"] == "é"


@pytest.mark.parametrize("name", ["c4", "c4_decimal"])
def test_c4_both_the_type_and_the_value(diffs, name):
    assert diffs[name]["columns"]["typeChanged"] == ["v"]
    assert change(diffs[name]) == ("2", "999")


def test_c6_two_unique_tests_give_one_key(diffs):
    assert diffs["c6"]["columns"]["primaryKey"] == ["id"]
    assert counts(diffs["c6"]) == (0, 0, 1, 0)


def test_c7_without_a_key_whole_rows_are_counted(diffs):
    assert diffs["c7"]["columns"]["exclusive"] == {"dataset1": ["gone"], "dataset2": ["fresh"]}
    assert counts(diffs["c7"]) == (1, 2, 0, 3)
    assert diffs["c7"]["rows"]["exclusive"]["dataset1"] == [{"v": {"isPK": False, "value": "x"}}]


def test_c8_an_empty_side_and_a_new_model(diffs):
    assert counts(diffs["c8_emptied"]) == (2, 0, 0, 0)
    assert counts(diffs["c8_filled"]) == counts(diffs["c8_new"]) == (0, 2, 0, 0)
    assert (diffs["c8_new"]["new"], diffs["c8_filled"]["new"]) == (True, False)


def test_c9_a_failing_query_gives_its_error_and_stops_no_other(run):
    status, diffs = run
    assert status == 2
    assert {name for name, it in diffs.items() if it["status"] == "failed"} == {
        "c9_view",
        "unbuilt",
    }
    words = ("Could not convert", "invalid input syntax", "CAST_INVALID_INPUT")
    assert any(it in diffs["c9_view"]["error"] for it in words)
    assert "dbt build --select unbuilt" in diffs["unbuilt"]["error"]


@pytest.mark.parametrize("schema", ["dev", "DEV"])
def test_c10_one_relation_on_both_sides_is_refused(project, schema):
    result = project.understudy("diff", "--select", "c10", "--prod-schema", schema)
    assert result.exit_code == 2
    # To BigQuery, DEV is another dataset.
    is_other = (project.warehouse.name, schema) == ("bigquery", "DEV")
    assert ("is missing" if is_other else "Both sides are") in result.stdout


def test_names_stay_names(diffs):
    changes = diffs["odd_names"]["summary"]["stats"]["diffCounts"]
    assert changes == {"order": 1, "Mixed Case": 0, 'a"b%s': 1, "mark": 0, "k0": 0, "c0": 1}


def test_a_column_named_like_its_table(diffs):
    assert change(diffs["v"]) == ("1", "2")


def test_a_key_that_changed(diffs):
    assert counts(diffs["retyped_key"]) == (0, 0, 1, 1)
    assert counts(diffs["renamed_key"]) == counts(diffs["nothing_shared"]) == (1, 1, 0, 0)


def test_a_table_of_1200_columns(diffs):
    assert change(diffs["wide"], "c999") == ("999", "1000")
