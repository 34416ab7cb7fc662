"""Comparing values, finding nodes, and refusing what makes no sense."""

from cases.case import (
    DOUBLE,
    FAIL,
    INT,
    MONEY,
    NO_ROWS,
    PASS,
    REFUSE,
    TEXT,
    TIMESTAMP,
    Case,
    call,
    expect,
    mock,
    red_and_green,
    source,
    typed,
)

FILES = {
    "macros/types.sql": """
        {% macro type_double() %}{{ return({'bigquery': 'float64', 'spark': 'double'}.get(target.type, 'double precision')) }}{% endmacro %}
        {% macro type_money() %}{{ return('numeric' if target.type == 'bigquery' else 'decimal(10,2)') }}{% endmacro %}
        {% macro type_naive_timestamp() %}{{ return('datetime' if target.type == 'bigquery' else 'timestamp') }}{% endmacro %}
    """,
    "models/sources.yml": {
        "sources": [
            {
                "name": "raw",
                "tables": [
                    {"name": "events"},
                    {"name": "other"},
                    {
                        "name": "declared",
                        "columns": [
                            {"name": "id", "data_type": "integer"},
                            {"name": "day", "data_type": "date"},
                        ],
                    },
                ],
            }
        ]
    },
    "models/orders.sql": typed(id=INT, status=TEXT, amount=MONEY, day="date"),
    "models/u.sql": typed(id=INT),
    "models/measures.sql": typed(x=DOUBLE),
    "models/notes.sql": typed(id=INT, note=TEXT),
    "models/all_orders.sql": "select * from {{ ref('orders') }}",
    "models/all_notes.sql": "select * from {{ ref('notes') }}",
    "models/paid.sql": "select id, amount from {{ ref('orders') }} where status = 'paid'",
    "models/stg_events.sql": f"""
        with source as (select * from {{{{ source('raw', 'events') }}}}),
        renamed as (select id as event_id, kind, cast(cents as {MONEY}) as cost from source)
        select * from renamed
    """,
    "models/fleeting.sql": "{{ config(materialized='ephemeral') }} select id + 1 as id from {{ ref('u') }}",
    "models/left_u.sql": "{{ config(alias='twin', schema='one') }} " + typed(id=INT),
    "models/right_u.sql": "{{ config(alias='twin', schema='two') }} " + typed(id=INT),
    "models/plans_v1.sql": "select id, 1 as v from {{ ref('u') }}",
    "models/plans_v2.sql": "select id, 2 as v from {{ ref('u') }}",
    "models/secret.sql": "select id from {{ ref('u') }}",
    "models/properties.yml": {
        "groups": [{"name": "finance", "owner": {"name": "Finance"}}],
        "models": [
            {"name": "plans", "latest_version": 2, "versions": [{"v": 1}, {"v": 2}]},
            {"name": "secret", "config": {"access": "private", "group": "finance"}},
        ],
    },
    "seeds/rates.csv": "code,rate,zip,since\nEUR,1.5,007,2024-01-01\nUSD,1,,2024-02-01\n",
}

ONE = mock("u", rows=[{"id": 1}])
ORDER = mock("orders", rows=[{"id": 1, "status": "paid", "amount": 5}])
GOOD = expect(rows=[{"id": 1}])


def value(name, verdict, expression, cell, says=(), **settings):
    """A model that gives one value, against one expected cell."""
    return Case(
        name, verdict, f"select {expression} as x", expect(f"x | \n{cell} |", **settings), says
    )


def note(name, verdict, given, expected, says=()):
    return Case(
        name,
        verdict,
        "all_notes",
        mock("notes", f"id | note\n1 | {given}") + expect(f"id | note\n1 | {expected}"),
        says,
    )


AWKWARD = [
    "it's",
    "a\\b\\",
    "%s %(x)s",
    "-- x",
    "a; b",
    "two\nlines",
    "{{ 1 }}",
    "😀é",
    "a|b,c",
    "$$ /* x",
    'say "hi"',
]
AWKWARD_CSV = "id,note\n" + "".join(
    f'{i},"{text.replace('"', '""')}"\n' for i, text in enumerate(AWKWARD)
)
AWKWARD_ROWS = [{"id": i, "note": text} for i, text in enumerate(AWKWARD)]

CASES = [
    value("a1_integer", FAIL, "1", "1.25", "1.25"),
    value("a1_decimal", FAIL, f"cast(0.13 as {MONEY})", "0.125"),
    value("a1_date", FAIL, "cast('2024-01-02' as date)", "2024-01-02 17:45"),
    value("a1_zeros", FAIL, "501", '"00501"'),
    value("a1_zeros_bare", FAIL, "501", "00501"),
    value("a1_float_zeros", FAIL, f"cast(501 as {DOUBLE})", "00501"),
    value(
        "a1_nanoseconds",
        FAIL,
        f"cast('2024-01-02 03:04:05' as {TIMESTAMP})",
        "2024-01-02 03:04:05.0000001",
    ),
    value("a1_text_for_number", FAIL, "1", "one"),
    value("a1_boolean", FAIL, "1 = 1", "2"),
    value("a1_midnight", PASS, "cast('2024-01-02' as date)", "2024-01-02 00:00:00"),
    Case("a1_by_sql", FAIL, "select 1 as x", expect(sql="select 1.25 as x")),
    Case(
        "a2_fraction",
        REFUSE,
        "all_orders",
        mock("orders", "id\n1\n2.5") + GOOD,
        ("line 3", "2.5 does not fit"),
    ),
    Case(
        "a2_scale",
        REFUSE,
        "all_orders",
        mock("orders", rows=[{"amount": 1.0000000005}]) + GOOD,
        "does not fit",
    ),
    Case(
        "a2_length",
        REFUSE,
        "all_notes",
        mock("notes", "note\nabcdefghij", types={"note": "varchar(4)"}) + GOOD,
        "varchar(4)",
    ),
    Case(
        "a2_time_in_date",
        REFUSE,
        "all_orders",
        mock("orders", "day\n2024-01-02 17:45") + GOOD,
        "does not fit",
    ),
    Case(
        "a2_by_sql",
        REFUSE,
        "all_orders",
        mock("orders", sql="select 2.5 as id") + GOOD,
        "2.5 does not fit",
    ),
    Case(
        "a2_length_from_code",
        REFUSE,
        "select * from {{ ref('codes') }}",
        mock("codes", "code\nabcdefghij") + NO_ROWS,
        "does not fit",
        files={"models/codes.sql": typed(code="varchar(4)")},
        only=("duckdb", "postgres"),
    ),
    Case(
        "a2_whole_number",
        PASS,
        "all_orders",
        mock("orders", "id | amount\n1.0 | 5.500") + expect("id | amount\n1 | 5.5"),
    ),
    value("a3_decimal", PASS, f"cast(80 as {MONEY})", "80"),
    value("a3_integer", PASS, "100", "100.00"),
    value("a3_exponent", PASS, "100000", "1e5"),
    value("a3_negative_zero", PASS, f"cast(0 as {DOUBLE}) * -1", "0"),
    value("a3_twelfth_digit", FAIL, f"cast(1.00000000001 as {DOUBLE})", "1"),
    value("a3_tiny", FAIL, f"cast(1e-20 as {DOUBLE})", "0"),
    *red_and_green(
        "a3_doubles",
        "select sum(x) as x from {{ ref('measures') }}",
        mock("measures", "x\n0.1\n0.2"),
        expect(rows=[{"x": 0.3}]),
        expect(rows=[{"x": 0.3000001}]),
    ),
    value("a4_two", PASS, "2.444", "2.44", precision=2),
    value("a4_zero", PASS, "2.444", "2", precision=0),
    value("a4_float", PASS, f"cast(2.444 as {DOUBLE})", "2.44", precision=2),
    value("a4_both_rounded", PASS, "2.444", "2.4351", precision=2),
    value("a4_none", FAIL, "2.444", "2.44"),
    value("a4_too_far", FAIL, "2.446", "2.44", precision=2),
    value("a4_float_too_far", FAIL, f"cast(2.6 as {DOUBLE})", "2", precision=0),
    Case(
        "a5_doubled",
        FAIL,
        "select o.id from {{ ref('orders') }} o join {{ ref('u') }} x on x.id = o.id",
        ORDER + mock("u", "id\n1\n1") + GOOD,
        "Rows: 1 extra",
    ),
    Case(
        "a5_counts",
        FAIL,
        "all_notes",
        mock("notes", "note\nx\nx\ny") + expect("note\nx\ny\ny"),
        "1 missing, 1 extra",
    ),
    Case(
        "a5_any_order", PASS, "all_notes", mock("notes", "note\nx\ny\nx") + expect("note\ny\nx\nx")
    ),
    *red_and_green(
        "a6",
        "select 1 as a, 2 as b union all select 30, 40",
        "",
        expect(rows=[{"a": 1, "b": 2}, {"b": 40, "a": 30}]),
        expect(rows=[{"a": 1, "b": 2}, {"b": 30, "a": 40}]),
    ),
    *red_and_green(
        "a7",
        "select 1 as id, 5 as a, 9 as b union all select 2, null, 9",
        "",
        expect(rows=[{"id": 1, "a": 5}, {"id": 2}]),
        expect(rows=[{"id": 1}, {"id": 2, "a": None}]),
        "NULL -> 5",
    ),
    note("a8_null_null", PASS, "", "null"),
    note("a8_null_empty", FAIL, "", '""', '"" -> NULL'),
    note("a8_null_word", FAIL, '"null"', "NULL", 'NULL -> "null"'),
    note("a8_empty_word", FAIL, '""', '"null"'),
    note("a8_padded", FAIL, '"x "', "x", 'x -> "x "'),
    note("a8_case", FAIL, "X", "x"),
    *red_and_green(
        "a9",
        "all_notes",
        mock("notes", "note\n007\ntrue\nNA\n1e5\nNone"),
        expect(rows=[{"note": text} for text in ("007", "true", "NA", "1e5", "None")]),
        expect("note\n7\nTRUE\nNA\n100000\nNone"),
    ),
    Case(
        "a9_untyped",
        PASS,
        "select * from {{ source('raw', 'other') }}",
        source("other", 'a | b | c\n007 | 1e5 | "5"')
        + expect(rows=[{"a": "007", "b": "1e5", "c": "5"}]),
    ),
    Case(
        "a10_block",
        PASS,
        "all_notes",
        mock("notes", "{% raw %}" + AWKWARD_CSV + "{% endraw %}") + expect(rows=AWKWARD_ROWS),
    ),
    Case(
        "a10_fixture",
        PASS,
        "all_notes",
        mock("notes", rows=AWKWARD_ROWS) + expect(fixture="awkward"),
        files={"seeds/fixtures/awkward.csv": AWKWARD_CSV.encode()},
    ),
    Case(
        "a10_lengths",
        PASS,
        "select id, length(note) as n from {{ ref('notes') }} where id <> 7",
        mock("notes", rows=AWKWARD_ROWS)
        + expect(rows=[{"id": i, "n": len(t)} for i, t in enumerate(AWKWARD) if i != 7]),
    ),
    Case(
        "a10_red",
        FAIL,
        "all_notes",
        mock("notes", rows=AWKWARD_ROWS) + NO_ROWS,
        ("11 extra", "%s %(x)s"),
    ),
    Case(
        "a11_expected_column",
        REFUSE,
        "paid",
        ORDER + expect(rows=[{"amonut": 5}]),
        "Did you mean 'amount'",
    ),
    Case(
        "a11_excluded_column",
        REFUSE,
        "paid",
        ORDER + expect(rows=[{"id": 1}], exclude_columns=["amont"]),
        "Did you mean 'amount'",
    ),
    Case(
        "a11_all_excluded",
        REFUSE,
        "paid",
        ORDER + expect(rows=[{"id": 9}], exclude_columns=["id"]),
        "no column to compare",
    ),
    Case(
        "a11_mocked_column",
        REFUSE,
        "paid",
        mock("orders", rows=[{"statsu": "x"}]) + GOOD,
        "Did you mean 'status'",
    ),
    Case(
        "a11_typed_column",
        REFUSE,
        "paid",
        mock("orders", rows=[], types={"statsu": "date"}) + NO_ROWS,
        "Did you mean 'status'",
    ),
    Case(
        "a11_unread",
        REFUSE,
        "paid",
        ORDER + mock("all_orders", rows=[]) + GOOD,
        ("never reads", "Did you mean 'orders'"),
    ),
    Case(
        "a11_hidden",
        REFUSE,
        "select * from {{ ref('paid') }}",
        mock("paid", rows=[{"id": 1}]) + ORDER + GOOD,
        "never reads",
    ),
    Case(
        "a11_mock_name", REFUSE, "paid", mock("ordres", rows=[]) + NO_ROWS, "Did you mean 'orders'"
    ),
    Case(
        "a11_source_name",
        REFUSE,
        "stg_events",
        source("event", rows=[]) + NO_ROWS,
        "Did you mean 'raw.events'",
    ),
    Case("a11_mocked_twice", REFUSE, "paid", ORDER + ORDER + GOOD, "twice"),
    Case(
        "a11_mocks_itself", REFUSE, "paid", mock("paid", rows=[{"id": 1}]) + GOOD, "subject itself"
    ),
    Case("a11_no_expectation", REFUSE, "paid", ORDER, "exactly one expect_rows"),
    Case("a11_two_expectations", REFUSE, "paid", ORDER + GOOD + NO_ROWS, "has 2"),
    Case(
        "a11_two_ways", REFUSE, "paid", ORDER + expect(rows=[], fixture="x"), "rows= and fixture="
    ),
    Case("a11_no_way", REFUSE, "paid", mock("orders") + NO_ROWS, "got none"),
    Case(
        "a11_argument",
        REFUSE,
        "paid",
        ORDER + expect(rows=[], precison=2),
        "Did you mean 'precision'",
    ),
    Case(
        "a11_test_argument", REFUSE, "paid", ORDER + GOOD, "Did you mean 'vars'", arguments="var={}"
    ),
    Case(
        "a11_argument_kind",
        REFUSE,
        "paid",
        mock("orders", rows={"id": 1}) + GOOD,
        "a list of dicts",
    ),
    Case(
        "a11_jinja_null",
        REFUSE,
        "paid",
        ORDER + "{{ understudy.expect_rows(rows=[{'id': null}]) }}",
        "none for NULL",
    ),
    Case("a11_repeated_column", REFUSE, "paid", ORDER + expect("id | ID\n1 | 1"), "twice"),
    Case(
        "a11_long_row",
        REFUSE,
        "paid",
        ORDER + expect("id | amount\n1 | 5 | 6"),
        ("line 2", "3 cells"),
    ),
    Case("a11_short_row", REFUSE, "paid", ORDER + expect("id | amount\n1"), "1 cells"),
    Case("a11_open_quote", REFUSE, "paid", ORDER + expect('id | amount\n1 | "5'), "does not close"),
    Case("a11_stray_table", REFUSE, "paid", ORDER + NO_ROWS + "id\n1", "belongs to no mock"),
    Case("a11_outside", REFUSE, None, GOOD, "must stand between"),
    Case("a11_no_block", REFUSE, None, call("unit_test", "paid"), "exactly one expect_rows"),
    Case("a12_unknown_macro", REFUSE, "paid", "{{ understudy.mock_reff('orders') }}", "mock_reff"),
    Case(
        "a12_odd_subject",
        REFUSE,
        None,
        "{% call understudy.unit_test(['x'], 1, [], {}) %}" + GOOD + "{% endcall %}",
        "a string",
    ),
    Case(
        "a12_database_error",
        REFUSE,
        "select no_such_column from {{ ref('u') }}",
        ONE + NO_ROWS,
        "no_such_column",
    ),
    *red_and_green("a12_private", "secret", ONE, GOOD, NO_ROWS),
    Case("a12_private_in_group", PASS, "secret", ONE + GOOD, arguments="group='finance'"),
    Case(
        "a12_wrong_group",
        REFUSE,
        "secret",
        ONE + GOOD,
        "Did you mean 'finance'",
        arguments="group='finanse'",
    ),
    *red_and_green("a14_ephemeral_subject", "fleeting", ONE, expect("id\n2"), GOOD),
    *red_and_green(
        "a14_ephemeral_between", "select * from {{ ref('fleeting') }}", ONE, expect("id\n2"), GOOD
    ),
    Case("a14_ephemeral_mocked", PASS, "a14_ephemeral_between", mock("fleeting", "id\n1") + GOOD),
    Case(
        "a14_materialized_view",
        PASS,
        "{{ config(materialized='materialized_view') }} select * from {{ ref('u') }}",
        ONE + GOOD,
    ),
    Case(
        "a14_materialized_parent",
        PASS,
        "select * from {{ ref('a14_materialized_view') }}",
        mock("a14_materialized_view", "id\n1") + GOOD,
    ),
    Case(
        "a14_no_source_table",
        PASS,
        "select event_id, kind, cost * 2 as twice from {{ ref('stg_events') }}",
        mock("stg_events", "event_id\n1") + expect("event_id | kind | twice\n1 | | "),
    ),
    Case(
        "a14_declared_source",
        PASS,
        "select id, day from {{ source('raw', 'declared') }}",
        source("declared", "id\n1") + expect("id | day\n1 | "),
    ),
    Case(
        "a14_empty_typed_source",
        PASS,
        "stg_events",
        source("events", rows=[], types={"id": "integer", "kind": "date", "cents": "integer"})
        + NO_ROWS,
    ),
    Case(
        "a14_empty_unknown_source",
        REFUSE,
        "stg_events",
        source("events", rows=[]) + NO_ROWS,
        "types=",
    ),
    Case(
        "a14_unmocked_source",
        REFUSE,
        "a14_declared_source",
        NO_ROWS,
        ("understudy.mock_source('raw', 'declared')", "id | day"),
    ),
    *red_and_green(
        "a14_seed",
        "select code, rate * 2 as twice, zip + 1 as zip, since from {{ ref('rates') }}",
        "",
        expect("code,twice,zip,since\nEUR,3,8,2024-01-01\nUSD,2,,2024-02-01"),
        expect("code\nEUR"),
    ),
    Case("a14_mocked_seed", PASS, "a14_seed", mock("rates", "rate\n4") + expect("code,twice\n,8")),
    Case(
        "a14_union_types",
        PASS,
        "select x from {{ ref('mixed') }}",
        mock("mixed", "x\n2.5") + expect("x\n2.5"),
        files={"models/mixed.sql": f"select cast(1 as {INT}) as x union all select 1.5"},
    ),
    Case(
        "a14_not_a_cast",
        PASS,
        "select x from {{ ref('flagged') }}",
        mock("flagged", "x\ntrue") + expect("x\ntrue"),
        files={"models/flagged.sql": "select id::int is null as x from {{ ref('u') }}"},
        only=("duckdb", "postgres"),
    ),
    Case(
        "a15_nothing_built",
        REFUSE,
        "a14_no_source_table",
        mock("stg_events", "id\n1") + NO_ROWS,
        "Did you mean",
    ),
    *red_and_green(
        "a16_own_name", "select u.id from {{ ref('u') }} where u.id > 0", ONE, GOOD, NO_ROWS
    ),
    Case("a16_full_name", PASS, "select {{ ref('u') }}.id from {{ ref('u') }}", ONE + GOOD),
    Case(
        "a16_cte_name",
        PASS,
        "with u as (select * from {{ ref('u') }}) select u.id from u",
        ONE + GOOD,
    ),
    Case(
        "a16_cte_shadow",
        PASS,
        "with u as (select 9 as id), v as (select * from {{ ref('u') }}) select v.id from v, u",
        ONE + GOOD,
    ),
    Case(
        "a16_our_names",
        PASS,
        "with a as (select * from {{ ref('u') }}), b as (select id as c1, id as copies from a) select * from b",
        ONE + expect("c1,copies\n1,1"),
    ),
    Case(
        "a16_one_alias",
        PASS,
        "select a.id - b.id as id from {{ ref('left_u') }} a cross join {{ ref('right_u') }} as b",
        mock("left_u", "id\n5") + mock("right_u", "id\n4") + GOOD,
    ),
    Case(
        "a16_versions",
        PASS,
        "select a.v - b.v as id from {{ ref('plans', v=1) }} a, {{ ref('plans') }} b",
        mock("plans", "v\n5", version=1) + mock("plans", "v\n4", version=2) + GOOD,
    ),
    *red_and_green(
        "a16_old_version", "plans", ONE, expect("v\n1"), expect("v\n2"), arguments="version=1"
    ),
    Case("a16_latest_version", PASS, "plans", ONE + expect("v\n2")),
    Case(
        "a16_by_parts",
        PASS,
        "{% set r = ref('u') %} select id, '{{ r.identifier }}' as name from {{ r.schema }}.{{ r.identifier }}",
        ONE + expect("id,name\n1,u"),
    ),
    Case(
        "a17_recursive",
        PASS,
        "with recursive n as (select id from {{ ref('u') }} union all select id + 1 from n where id < 3) select id from n",
        ONE + expect("id\n1\n2\n3"),
    ),
    Case(
        "a17_comments",
        PASS,
        "/* it's {{ ref('orders') }} */ select id from {{ ref('u') }} -- isn't it",
        ONE + GOOD,
    ),
    *red_and_green(
        "a17_names",
        "select * from {{ ref('odd_names') }} where {{ adapter.quote('order') }} = 1",
        mock("odd_names", "order | Mixed Case\n1 | 2\n3 | 4"),
        expect(rows=[{"order": 1, "Mixed Case": 2}]),
        expect(rows=[{"Mixed Case": 4}]),
        files={
            "models/odd_names.sql": "select 1 as {{ adapter.quote('order') }}, 1 as {{ adapter.quote('Mixed Case') }}"
        },
    ),
    Case(
        "a17_unknown_names",
        PASS,
        "select {{ adapter.quote('CamelCase') }} + plain as id from {{ source('raw', 'other') }}",
        source("other", "CamelCase | PLAIN\n3 | -2") + GOOD,
    ),
    Case("a19_rows", FAIL, "paid", mock("orders", "id\n1") + GOOD, "leaves status, amount NULL"),
    Case("a19_no_rows", FAIL, "paid", mock("orders", "id\n1") + NO_ROWS, "leaves status NULL"),
    Case(
        "a19_by_alias",
        FAIL,
        "with o as (select id, lower(status) as state from {{ ref('orders') }}) select id from o where state = 'x'",
        mock("orders", "id\n1") + NO_ROWS,
        "leaves status NULL",
    ),
    Case("a19_given", PASS, "paid", mock("orders", "status\nvoid\nnull") + NO_ROWS),
    Case("a22_misspelt", REFUSE, "paiid", ORDER + GOOD, "Did you mean 'paid'"),
    Case("a22_version", REFUSE, "plans", ONE + GOOD, "version=2", arguments="version=3"),
    Case("a22_version_file", REFUSE, "plans_v1", ONE + GOOD, "Did you mean 'plans'"),
    Case(
        "a22_package", REFUSE, "paid", ORDER + GOOD, "package='shop'", arguments="package='shopp'"
    ),
    Case("a22_fixture", REFUSE, "paid", ORDER + expect(fixture="akward"), "No fixture is named"),
    Case(
        "several_cases",
        FAIL,
        None,
        "".join(
            f"-- case {i}\n{{% call understudy.unit_test('paid', 'case {i}') %}}{ORDER}{e}{{% endcall %}}"
            for i, e in enumerate([GOOD, NO_ROWS, GOOD])
        ),
        "paid: case 1",
    ),
    Case(
        "excluded",
        PASS,
        "paid",
        ORDER + expect(rows=[{"id": 1, "amount": 9}], exclude_columns=["AMOUNT"]),
    ),
    *red_and_green(
        "by_sql",
        "paid",
        mock("orders", sql="select 1 as id, 'paid' as status -- end"),
        expect(sql="select 1.0 as id"),
        expect(sql="select 2 as id"),
    ),
]
