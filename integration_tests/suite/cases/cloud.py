"""What only Snowflake or BigQuery has: types, literals, clocks and strategies."""

from cases.case import FAIL, NO_ROWS, PASS, REFUSE, Case, expect, held, mock, red_and_green
from cases.core import GOOD, ONE
from cases.hard_models import NOW
from cases.real_types import UUID, cases_of, damage_cases

SNOWFLAKE, BIGQUERY = {"only": ("snowflake",)}, {"only": ("bigquery",)}
BOTH = {"only": ("snowflake", "bigquery")}
WIDE = "12345678901234567890123456789.123456789"

# name: (Snowflake type, BigQuery type, a value, the same value spelt otherwise, another value)
TYPES = {
    "array": ("array", "array<int64>", "[1, 2]", [1, 2], "[2, 1]"),
    "empty_array": ("array", "array<int64>", "[]", [], None),
    "text_array": (None, "array<string>", '["a, b", "x\\ny"]', ["a, b", "x\ny"], '["a", "b", "x\\ny"]'),
    "float_array": (None, "array<float64>", "[0.30000000000000004]", [0.3], "[0.31]"),
    "struct": (None, "struct<a int64, b string>", '{"a": 1}', {"b": None, "a": 1}, '{"a": 1, "b": ""}'),
    "deep": (None, "array<struct<tags array<string>, x numeric>>", '[{"x": 1.50, "tags": ["a"]}]', [{"tags": ["a"], "x": 1.5}], '[{"tags": ["a"]}]'),
    "json": ("variant", "json", '{"a": 1, "b": {"y": 2, "x": [3]}}', {"b": {"x": [3], "y": 2}, "a": 1}, '{"a": 1}'),
    "hex": ("binary", None, UUID[:8], UUID[:8].upper(), "0b"),
    "base64": (None, "bytes", "qg==", "qg==", "qw=="),
    "zone": ("timestamp_tz", "timestamp", "2024-01-01 12:00:00+02", "2024-01-01T10:00:00Z", "2024-01-01 12:00:00+00"),
    "time": ("time", "time", "17:45:00.25", "5:45:00.250 PM", "17:45:00"),
    "micros": ("timestamp_ntz", "datetime", "2024-01-01 00:00:00.000001", "2024-01-01T00:00:00.000001", "2024-01-01"),
    "wide": ("number(38,9)", "numeric", WIDE, WIDE + "0", WIDE[:-1] + "8"),
    "nan": ("float", "float64", "NaN", "nan", "0"),
    "infinity": ("float", "float64", "-Infinity", "-inf", "Infinity"),
    "boolean": ("boolean", "bool", "TRUE", True, "false"),
}  # fmt: skip

DAMAGED = {
    "rounded_item": ("array<numeric>", "[1.0000000005]"),
    "unknown_field": ("struct<a int64>", '{"c": 1}'),
}

#: Floats on each side of where their text changes its form, and what must equal them.
FLOATS = [
    ("999.9999999999999", "1000"),
    ("9.99999999999999e14", "1e15"),
    ("9.99999999999999e-11", "1e-10"),
    ("-1.234567890123e300", "-1.23456789012e300"),
    ("1.5e-300", "1.5e-300"),
]
DAYS = "{'field': 'day', 'data_type': 'date'}"


def by_day(where=""):
    return f"""{{{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={DAYS}) }}}}
        select id, day from {{{{ ref('orders') }}}} {{% if is_incremental() %}} {where} {{% endif %}}"""


def column(cells):
    return "\n".join(["x", *cells])


HELD_DAYS = held("id,day\n1,2024-01-01\n2,2024-01-02")

CASES = [
    *(
        case
        for name, (snowflake, bigquery, *values) in TYPES.items()
        for engine, type_name in [("snowflake", snowflake), ("bigquery", bigquery)]
        if type_name
        for case in cases_of(name, engine, type_name, *values)
    ),
    *(case for name, rest in DAMAGED.items() for case in damage_cases(name, "bigquery", *rest)),
    Case(
        "b9_lone_value_for_array",
        REFUSE,
        "array_bigquery",
        mock("array_bigquery_in", "x\n1") + NO_ROWS,
        "does not fit",
        **BIGQUERY,
    ),
    *red_and_green(
        "a3_float_edges",
        "select x from {{ ref('measures') }}",
        mock("measures", column(given for given, _ in FLOATS)),
        expect(column(same for _, same in FLOATS)),
        expect(column(["1000.00000001", "1.00000000001e15", "1.00000000001e-10", "-1.23456789013e300", "1.5e-301"])),
        "5 missing, 5 extra",
        **BOTH,
    ),
    Case(
        "a17_own_strings",
        PASS,
        r"""select id, 'it\'s -- (' as a, $$ ' /* $$ as b // isn't {{ ref('orders') }}
        from {{ ref('u') }}""",
        ONE + expect(rows=[{"a": "it's -- (", "b": " ' /* "}]),
        **SNOWFLAKE,
    ),
    Case(
        "a17_quoted_strings",
        PASS,
        r"""select id, "it's # (" as a, '''a ' -- current_date''' as b, 'x\'' as c # isn't {{ ref('orders') }}
        from {{ ref('u') }}""",
        ONE + expect(rows=[{"a": "it's # (", "b": "a ' -- current_date", "c": "x'"}]),
        arguments=NOW,
        **BIGQUERY,
    ),
    Case("a17_recursive_red", FAIL, "a17_recursive", ONE + GOOD, "2 extra", **BOTH),
    Case(
        "a17_recursive_between",
        PASS,
        "with n as (select max(id) as id from {{ ref('a17_recursive') }}) select * from n",
        ONE + expect("id\n3"),
        **BOTH,
    ),
    Case(
        "b7_utc",
        PASS,
        "select sysdate() as a, getdate() as b",
        expect("a,b\n2024-02-29 10:00,2024-02-29 10:00+00"),
        arguments="now='2024-02-29 12:00:00+02'",
        **SNOWFLAKE,
    ),
    Case(
        "b7_zones",
        PASS,
        "select current_date(zone) as a, current_datetime('Asia/Tokyo') as b, current_datetime() as c from (select 'Pacific/Auckland' as zone)",
        expect("a,b,c\n2024-03-01,2024-02-29 21:00,2024-02-29 12:00"),
        arguments=NOW,
        **BIGQUERY,
    ),
    *red_and_green(
        "b1_partitions",
        by_day(),
        HELD_DAYS + mock("orders", "id,day\n3,2024-01-02"),
        expect("id\n1\n3"),
        expect("id\n1\n2\n3"),
        **BIGQUERY,
    ),
    Case(
        "b1_max_partition",
        PASS,
        by_day("where day > _dbt_max_partition"),
        HELD_DAYS + mock("orders", "id,day\n3,2024-01-02\n4,2024-01-03") + expect("id\n1\n2\n4"),
        **BIGQUERY,
    ),
    Case(
        "statement_size",
        REFUSE,
        "all_notes",
        "{{ understudy.mock_ref('notes', rows=[{'note': 'x' * 1100000}]) }}" + NO_ROWS,
        "at most 1020000",
        **BIGQUERY,
    ),
]  # fmt: skip
