"""What only Spark has: its types, its strategies, and casts that give NULL in place of an error."""

from dataclasses import replace

from cases.case import NO_ROWS, PASS, REFUSE, Case, expect, held, mock, red_and_green
from cases.core import GOOD, ONE
from cases.hard_models import NEW_PAIR, NOW, VISITS, incremental, pairs
from cases.real_types import WIDE, cases_of, damage_cases

MANY_FIELDS = f"struct<{', '.join(f'f{n}: int' for n in range(30))}>"

# name: (type, a value, the same value spelt otherwise, another value)
TYPES = {
    "array": ("array<int>", "[1, 2]", [1, 2], "[2, 1]"),
    "empty_array": ("array<int>", "[]", [], None),
    "text_array": ("array<string>", '["a,b", "x\\ny", null]', ["a,b", "x\ny", None], '["a,b", "x\\ny", "null"]'),
    "float_array": ("array<double>", "[0.30000000000000004]", [0.3], "[0.31]"),
    "wide_array": ("array<decimal(38,10)>", f"[{WIDE}]", [WIDE], f"[{WIDE[:-1]}8]"),
    "struct": ("struct<a: int, `b c`: string>", '{"a": 1}', {"b c": None, "a": 1}, '{"a": 1, "b c": ""}'),
    "null_fields": ("struct<a: int>", "{}", {"a": None}, None),
    "many_fields": (MANY_FIELDS, '{"f29": 1}', {"f0": None, "f29": 1}, '{"f29": 2}'),
    "map": ("map<date, int>", '{"2024-01-01": 1, "2024-01-02": 2}', {"2024-01-02": 2, "2024-01-01": 1}, '{"2024-01-01": 1}'),
    "deep": (
        "array<struct<tags: map<string, map<int, binary>>, p: struct<at: timestamp>>>",
        '[{"tags": {"a": {"1": "x"}}, "p": {"at": "2024-01-01 00:00:00.000001"}}]',
        [{"p": {"at": "2024-01-01T00:00:00.000001Z"}, "tags": {"a": {"1": "\\x78"}}}],
        '[{"tags": {"a": {"1": "x"}}, "p": {"at": "2024-01-01 00:00:00"}}]',
    ),
    "json": ("variant", '{"a": 1, "b": {"y": 2, "x": [3]}}', {"b": {"x": [3], "y": 2}, "a": 1}, '{"a": 1}'),
    "binary": ("binary", "\\xAA", "\\xaa", "\\xAB"),
    "interval": ("interval day to hour", "1 2", "INTERVAL '1 02' DAY TO HOUR", "1 0"),
    "zone": ("timestamp", "2024-01-01 12:00:00+02", "2024-01-01T10:00:00Z", "2024-01-01 12:00:00+00"),
    "no_zone": ("timestamp_ntz", "2024-01-01 12:00:00.5", "2024-01-01T12:00:00.500", "2024-01-01 12:00:00"),
    "wide": ("decimal(38,10)", WIDE, WIDE + "0", WIDE[:-1] + "8"),
    "tiny": ("decimal(38,38)", "0.00000001", "1e-8", "0"),
    "nan": ("double", "NaN", "nan", "0"),
    "infinity": ("double", "-Infinity", "-inf", "Infinity"),
    "single": ("float", "19.99", 19.99, "19.9901"),
    "boolean": ("boolean", "TRUE", True, "false"),
}  # fmt: skip

DAMAGED = {
    "rounded_item": ("array<decimal(4,1)>", "[1.2000000000000000000001]"),
    "cut_item": ("array<date>", '["2024-01-01 17:45"]'),
    "fraction_item": ("map<string, int>", '{"a": 1.5}'),
    "unknown_field": ("struct<a: int>", '{"c": 1}'),
}

OVERWRITE = "incremental_strategy='insert_overwrite'"
BATCHED = """
    {{ config(materialized='incremental', incremental_strategy='microbatch', event_time='seen', batch_size='day', begin='2020-01-01', partition_by='day') }}
    select date(seen) as day, min(seen) as seen, count(*) as n from {{ ref('visits') }} group by 1
"""

OWN = [
    Case("a2_spark_overflow", REFUSE, "select * from {{ ref('u') }}", mock("u", "id\n3000000000") + expect("id\nnull"), "3000000000 does not fit"),
    Case("a2_spark_no_such_day", REFUSE, "all_orders", mock("orders", "day\n2024-02-30") + expect("day\nnull"), "2024-02-30 does not fit"),
    Case("a1_spark_no_such_day", REFUSE, "select cast(null as timestamp) as x", expect("x\n2024-02-30 12:00"), "does not fit"),
    Case("a1_spark_no_array", REFUSE, "select cast(null as array<int>) as x", expect("x\nnonsense"), "MALFORMED"),
    *red_and_green("a8_spark_collation", "select 'X' collate utf8_lcase as x", "", expect("x\nX"), expect("x\nx")),
    *red_and_green("a8_spark_void", "select null as x", "", expect("x\nnull"), expect("x\n1")),
    *red_and_green(
        "a10_spark_variable",
        "select length(note) as n from {{ ref('notes') }}",
        mock("notes", rows=[{"note": "${env:HOME}"}, {"note": "\\${x}\\%"}]),
        expect("n\n11\n7"),
        expect("n\n0\n0"),
    ),
    Case(
        "b7_spark",
        PASS,
        r"""select now() as a, localtimestamp() as b, unix_timestamp() as c, "now() -- \"" as d, r'\' as e, curdate() as `now()`""",
        expect(rows=[{"a": "2024-02-29 12:00", "b": "2024-02-29 12:00", "c": 1709208000, "d": 'now() -- "', "e": "\\", "now()": "2024-02-29"}]),
        arguments=NOW,
    ),
    *red_and_green("b1_spark_append", incremental("unique_key='b'"), NEW_PAIR, expect(pairs((1, 7), (2, 7))), expect(pairs((2, 7)))),
    *red_and_green(
        "b1_spark_partitions",
        incremental(f"{OVERWRITE}, partition_by=['a']"),
        held(pairs((1, 7), (1, 8), (2, 7))) + mock("pairs", pairs((1, 9), (3, 9))),
        expect(pairs((1, 9), (2, 7), (3, 9))),
        expect(pairs((1, 7), (1, 8), (1, 9), (2, 7), (3, 9))),
    ),
    *red_and_green("b1_spark_overwrite", incremental(OVERWRITE), NEW_PAIR, expect(pairs((2, 7))), expect(pairs((1, 7), (2, 7)))),
    *red_and_green(
        "b1_spark_microbatch", BATCHED, VISITS, expect("day,n\n2021-05-05,2\n2024-02-28,1"), expect("n\n5"), arguments=NOW
    ),
    Case(
        "b1_spark_lookback",
        PASS,
        "b1_spark_microbatch",
        held("day,n\n2021-05-05,9\n2024-02-28,9") + VISITS + expect("day,n\n2021-05-05,9\n2024-02-28,1"),
        arguments=NOW,
    ),
    # Each fails while its real table exists, and must both keep its words and leave nothing.
    Case("b13_spark_refusal", REFUSE, "b1_spark_append", NEW_PAIR + expect("aa\n1"), "Did you mean 'a'"),
    Case("b13_spark_row", REFUSE, incremental("", "raise_error('own words') is null"), NEW_PAIR + NO_ROWS, "own words"),
    Case("b13_spark_write", REFUSE, incremental(OVERWRITE, "a > (select max(a) from {{ this }})"), NEW_PAIR + NO_ROWS, "UNSUPPORTED_OVERWRITE"),
    Case("b13_spark_delta", REFUSE, incremental("incremental_strategy='merge', file_format='delta'"), NEW_PAIR + NO_ROWS, "DATA_SOURCE_NOT_FOUND"),
    Case("b13_spark_directory", REFUSE, "{% do run_query(\"insert overwrite directory 'x' select 1\") %} select * from {{ ref('u') }}", ONE + GOOD, "may write only"),
]  # fmt: skip

CASES = [
    *(case for name, row in TYPES.items() for case in cases_of(name, "spark", *row)),
    *(case for name, row in DAMAGED.items() for case in damage_cases(name, "spark", *row)),
    *(replace(case, only=("spark",)) for case in OWN),
]
