"""Incremental models, snapshots, introspection, clocks and overrides."""

from cases.case import (
    FAIL,
    INT,
    NO_ROWS,
    PASS,
    REFUSE,
    TEXT,
    TIMESTAMP,
    Case,
    expect,
    held,
    mock,
    red_and_green,
    source,
    typed,
)
from cases.core import GOOD, ONE

FILES = {
    "models/pairs.sql": typed(a=INT, b=INT),
    "models/visits.sql": "{{ config(event_time='seen') }} " + typed(id=INT, seen=TIMESTAMP),
    "models/accounts.sql": typed(id=INT, plan=TEXT, changed=TIMESTAMP),
    "macros/cases.sql": """
        {% macro cents(column) %}{{ column }} * {{ rate() }}{% endmacro %}
        {% macro rate() %}{{ return(var('rate', 100)) }}{% endmacro %}
        {% macro region() %}'{{ env_var('UNDERSTUDY_REGION', 'home') }}'{% endmacro %}
        {% macro kinds() %}{{ return(['real']) }}{% endmacro %}
        {% macro count_kinds() %}{{ kinds() | length }}{% endmacro %}
        {% macro year() %}{{ modules.datetime.date.today().year }}{% endmacro %}
        {% macro as_table() %}{{ config(materialized='table') }}{% endmacro %}
        {% macro own_name() %}'{{ this.name }} {{ config.get("materialized") }}'{% endmacro %}
        {% macro label() %}'shop'{% endmacro %}
        {% macro get_incremental_replace_sql(args) %}
            delete from {{ args.target_relation }} where true;
            insert into {{ this }} select * from {{ args.temp_relation }}
        {% endmacro %}
        {% macro get_incremental_audited_sql(args) %}
            insert into {{ target.schema }}.audit select * from {{ args.temp_relation }}
        {% endmacro %}
    """,
    "vendor/billing/dbt_project.yml": {
        "name": "billing",
        "vars": {"fee": 3, "input": "{{ ref('invoices') }}"},
    },
    "vendor/billing/macros/label.sql": "{% macro label() %}'billing'{% endmacro %}",
    "vendor/billing/models/invoices.sql": typed(id=INT),
    "vendor/billing/models/fees.sql": "select id * {{ var('fee') }} as fee, {{ label() }} as label from {{ var('input') }}",
}


def incremental(settings, where=""):
    filtered = f"{{% if is_incremental() %}} where {where} {{% endif %}}" if where else ""
    return f"{{{{ config(materialized='incremental', {settings}) }}}} select a, b from {{{{ ref('pairs') }}}} {filtered}"


def snapshot(name, settings):
    code = f"{{{{ config(unique_key='id', {settings}) }}}} select * from {{{{ ref('accounts') }}}}"
    return {f"snapshots/{name}.sql": f"{{% snapshot {name} %}}{code}{{% endsnapshot %}}"}


def pairs(*rows):
    return "a,b\n" + "\n".join(f"{a},{b}" for a, b in rows)


# dbt-spark's default strategy ignores unique_key.
BY_KEY = "incremental_strategy='merge' if target.type == 'spark' else none"
NEW_PAIR = held(pairs((1, 7))) + mock("pairs", pairs((2, 7)))
NOW = "now='2024-02-29 12:00:00'"
OPEN_ROW = held("id,plan,changed,dbt_valid_from\n1,free,2024-01-01,2024-01-01")
UPGRADE = mock("accounts", "id,plan,changed\n1,pro,2024-02-01")
HISTORY = "plan,dbt_valid_from,dbt_valid_to\n"
BATCHED = """
    {{ config(materialized='incremental', incremental_strategy='microbatch', event_time='seen', batch_size='day', begin='2020-01-01',
              unique_key='seen' if target.type == 'postgres' else none,
              partition_by={'field': 'seen', 'data_type': 'datetime', 'granularity': 'day'} if target.type == 'bigquery' else none) }}
    select min(seen) as seen, count(*) as n from {{ ref('visits') }} having count(*) > 0
"""
VISITS = mock(
    "visits", "seen\n2019-12-31\n2021-05-05 01:00\n2021-05-05 02:00\n2024-02-28 09:00\n2024-03-01"
)
CTES = """
    with first as (select id, ')' as text from {{ ref('u') }} /* ( */),
    -- second as (
    second as (select (id + 1) as id, '(, third as (' as text from first),
    third as (select id from {{ source('raw', 'other') }})
    select * from third
"""
DIAMOND = {
    "models/b5_top.sql": "select id, {{ 'rand()' if target.type in ('spark', 'bigquery') else 'random()' }} as dice from {{ source('raw', 'other') }}",
    "models/b5_left.sql": "select * from {{ ref('b5_top') }}",
    "models/b5_right.sql": "select * from {{ ref('b5_top') }}",
}

CASES = [
    Case(
        "b1_wrong_key",
        FAIL,
        incremental(f"unique_key='b', {BY_KEY}"),
        NEW_PAIR + expect(pairs((1, 7), (2, 7))),
        "1 missing",
    ),
    Case(
        "b1_right_key",
        PASS,
        incremental("unique_key='a'"),
        NEW_PAIR + expect(pairs((1, 7), (2, 7))),
    ),
    *red_and_green(
        "b1_reads_this",
        incremental(
            "incremental_strategy='merge' if target.type == 'bigquery' else 'append'",
            "a > (select max(a) from {{ this }})",
        ),
        held(pairs((2, 0))) + mock("pairs", pairs((1, 1), (3, 3))),
        expect(pairs((2, 0), (3, 3))),
        expect(pairs((1, 1), (2, 0), (3, 3))),
    ),
    Case(
        "b1_first_run", PASS, "b1_reads_this", mock("pairs", pairs((1, 1))) + expect(pairs((1, 1)))
    ),
    Case(
        "b1_between_runs_in_full",
        PASS,
        "select * from {{ ref('b1_reads_this') }}",
        mock("pairs", pairs((1, 1))) + expect(pairs((1, 1))),
    ),
    Case(
        "b1_empty_this",
        PASS,
        "b1_right_key",
        held(rows=[]) + mock("pairs", pairs((1, 1))) + expect(pairs((1, 1))),
    ),
    *red_and_green(
        "b1_update_columns",
        incremental("incremental_strategy='merge', unique_key='a', merge_update_columns=['a']"),
        held(pairs((1, 7))) + mock("pairs", pairs((1, 8), (2, 9))),
        expect(pairs((1, 7), (2, 9))),
        expect(pairs((1, 8), (2, 9))),
    ),
    Case(
        "b1_predicates",
        PASS,
        incremental(
            "incremental_strategy='merge', unique_key='a', incremental_predicates=['DBT_INTERNAL_DEST.b > 7']"
        ),
        held(pairs((1, 7))) + mock("pairs", pairs((1, 8))) + expect(pairs((1, 7), (1, 8))),
    ),
    Case(
        "b1_predicate_names_table",
        PASS,
        incremental(
            "incremental_strategy='delete+insert', unique_key='a', incremental_predicates=['b1_predicate_names_table.b > 7']"
        ),
        held(pairs((1, 7), (1, 9))) + mock("pairs", pairs((1, 8))) + expect(pairs((1, 7), (1, 8))),
        only=("duckdb",),
    ),
    Case(
        "b1_own_strategy",
        PASS,
        incremental("incremental_strategy='replace'"),
        NEW_PAIR + expect(pairs((2, 7))),
    ),
    Case(
        "b1_hook",
        PASS,
        incremental(
            """pre_hook=['{% if is_incremental() %}delete from {{ this }} where b = 7{% endif %}', 'drop table dev.audit']"""
        ),
        NEW_PAIR + expect(pairs((2, 7))),
    ),
    Case(
        "b1_not_incremental",
        REFUSE,
        "select * from {{ ref('pairs') }}",
        NEW_PAIR + NO_ROWS,
        "needs an incremental model",
    ),
    Case(
        "b1_held_column",
        REFUSE,
        "b1_right_key",
        held("aa\n1") + mock("pairs", rows=[]) + NO_ROWS,
        "Did you mean 'a'",
    ),
    Case(
        "b1_this_in_first_run",
        REFUSE,
        "{{ config(materialized='incremental') }} select * from {{ this }}",
        NO_ROWS,
        "mock_this",
    ),
    *red_and_green(
        "b1_microbatch",
        BATCHED,
        VISITS,
        expect("seen,n\n2021-05-05 01:00,2\n2024-02-28 09:00,1"),
        expect("n\n5"),
        arguments=NOW,
    ),
    Case(
        "b1_microbatch_lookback",
        PASS,
        "b1_microbatch",
        held("seen,n\n2021-05-05 01:00,9\n2024-02-28 09:00,9")
        + VISITS
        + expect("seen,n\n2021-05-05 01:00,9\n2024-02-28 09:00,1"),
        arguments=NOW,
    ),
    *red_and_green(
        "b2",
        "b1_wrong_key",
        NEW_PAIR,
        expect(pairs((2, 7)), before_merge=True),
        expect(pairs((1, 7), (2, 7)), before_merge=True),
    ),
    Case(
        "b2_reads_this",
        PASS,
        "b1_reads_this",
        held(pairs((2, 0)))
        + mock("pairs", pairs((1, 1), (3, 3)))
        + expect(pairs((3, 3)), before_merge=True),
    ),
    *red_and_green(
        "b3_timestamp",
        "by_time",
        OPEN_ROW + UPGRADE,
        expect(HISTORY + "free,2024-01-01,2024-02-01\npro,2024-02-01,"),
        expect(HISTORY + "pro,2024-02-01,"),
        files=snapshot("by_time", "strategy='timestamp', updated_at='changed'"),
    ),
    Case("b3_first_run", PASS, "by_time", UPGRADE + expect(HISTORY + "pro,2024-02-01,")),
    Case(
        "b3_between",
        PASS,
        "select plan from {{ ref('by_time') }} where dbt_valid_to is null",
        UPGRADE + expect("plan\npro"),
    ),
    Case(
        "b3_mocked",
        PASS,
        "b3_between",
        mock("by_time", "plan,dbt_valid_to\na,\nb,2024-01-01") + expect("plan\na"),
    ),
    *red_and_green(
        "b3_check",
        "by_check",
        OPEN_ROW + UPGRADE,
        expect(HISTORY + "free,2024-01-01,2024-02-29 12:00\npro,2024-02-29 12:00,"),
        expect(HISTORY + "free,2024-01-01,"),
        arguments=NOW,
        files=snapshot(
            "by_check", "strategy='check', check_cols=['plan'], hard_deletes='invalidate'"
        ),
    ),
    Case(
        "b3_vanishes",
        PASS,
        "by_check",
        OPEN_ROW + mock("accounts", rows=[]) + expect(HISTORY + "free,2024-01-01,2024-02-29 12:00"),
        arguments=NOW,
    ),
    Case(
        "b3_yaml_renamed",
        PASS,
        "by_yaml",
        held("id,plan,changed\n1,free,2024-01-01")
        + mock("accounts", rows=[])
        + expect("plan,ends,dbt_is_deleted\nfree,2024-02-29 12:00,False\nfree,,True"),
        arguments=NOW,
        files={
            "snapshots/by_yaml.yml": {
                "snapshots": [
                    {
                        "name": "by_yaml",
                        "relation": "ref('accounts')",
                        "config": {
                            "unique_key": "id",
                            "strategy": "timestamp",
                            "updated_at": "changed",
                            "hard_deletes": "new_record",
                            "snapshot_meta_column_names": {"dbt_valid_to": "ends"},
                        },
                    }
                ]
            }
        },
    ),
    *red_and_green(
        "b4_columns",
        "select {{ adapter.get_columns_in_relation(ref('orders')) | length }} as n",
        mock("orders", "id\n1"),
        expect("n\n4"),
        expect("n\n0"),
    ),
    *red_and_green(
        "b4_run_query",
        "{% set rows = run_query('select max(id) from ' ~ ref('u')) %} select {{ rows[0][0] if execute else 0 }} as id",
        mock("u", "id\n1\n5"),
        expect("id\n5"),
        expect("id\n999"),
    ),
    Case("b4_query_between", PASS, "select * from {{ ref('b4_run_query') }}", ONE + GOOD),
    Case(
        "b4_query_unmocked",
        PASS,
        "{% set rows = run_query('select id from ' ~ ref('fleeting_table')) %} select {{ rows[0][0] if execute else 0 }} as id",
        ONE + expect("id\n2"),
        files={"models/fleeting_table.sql": "select id + 1 as id from {{ ref('u') }}"},
    ),
    Case(
        "b4_get_relation",
        PASS,
        "-- {{ source('raw', 'other') }}\n{% set r = adapter.get_relation(target.database, 'raw', 'other') %} select {{ 'id from ' ~ r if r else '0 as id' }}",
        source("other", "id\n1") + GOOD,
    ),
    Case("b4_get_relation_unmocked", REFUSE, "b4_get_relation", GOOD, "needs a mock"),
    Case(
        "b4_query_in_string",
        REFUSE,
        "select * from query('select id from {{ ref('u') }}')",
        ONE + GOOD,
        "inside a string",
        only=("duckdb",),
    ),
    Case(
        "b4_table_in_string",
        PASS,
        "select * from query_table('{{ ref('u') }}')",
        ONE + GOOD,
        only=("duckdb",),
    ),
    Case(
        "b4_dbt_macro",
        PASS,
        "select {{ dbt.get_columns_in_relation(ref('u')) | length if execute else 0 }} as id",
        ONE + GOOD,
    ),
    Case(
        "b4_catalog",
        REFUSE,
        "{% do run_query('select * from information_schema.tables') %} select * from {{ ref('u') }}",
        ONE + GOOD,
        "catalog",
    ),
    *red_and_green(
        "b4_utils_star",
        "select {{ dbt_utils.star(ref('pairs'), except=['a'], prefix='x_') }} from {{ ref('pairs') }}",
        mock("pairs", pairs((1, 2))),
        expect("x_b\n2"),
        expect("x_b\n1"),
    ),
    Case(
        "b4_utils_union",
        PASS,
        "select * from ({{ dbt_utils.union_relations([ref('pairs'), ref('u')]) }}) x",
        mock("pairs", pairs((1, 2))) + ONE + expect("a,b,id\n1,2,\n,,1"),
    ),
    Case(
        "b4_utils_values",
        PASS,
        "select {{ dbt_utils.pivot('status', dbt_utils.get_column_values(ref('orders'), 'status')) }} from {{ ref('orders') }}",
        mock("orders", "status\nx\nx\ny") + expect("x,y\n2,1"),
    ),
    Case(
        "b4_utils_values_mocked",
        PASS,
        "select * from {{ ref('b4_utils_values') }}",
        mock("b4_utils_values", "x\n1") + expect("x\n1"),
    ),
    *red_and_green(
        "b5",
        "select l.id from {{ ref('b5_left') }} l join {{ ref('b5_right') }} r on l.dice = r.dice",
        source("other", "id\n1"),
        GOOD,
        NO_ROWS,
        files=DIAMOND,
    ),
    *red_and_green(
        "b6",
        CTES.replace("first", "one_st"),
        ONE,
        expect('id|text\n2|"(, third as ("'),
        GOOD,
        arguments="cte='second'",
    ),
    Case("b6_misspelt", REFUSE, "b6", ONE + GOOD, "Did you mean 'second'", arguments="cte='secnd'"),
    Case(
        "b6_macro",
        PASS,
        None,
        """{% call understudy.unit_test(description='x', sql="select {{ cents('id') }} as c from {{ ref('u') }}") %}"""
        + ONE
        + expect("c\n100")
        + "{% endcall %}",
    ),
    Case(
        "b6_macro_red",
        FAIL,
        None,
        """{% call understudy.unit_test(description='cents', sql="select {{ cents(2) }} as c") %}"""
        + expect("c\n2")
        + "{% endcall %}",
        "cents",
    ),
    *red_and_green(
        "b7",
        f"""select current_date as a, cast({{{{ dbt.current_timestamp() }}}} as {TIMESTAMP}) as b, '{{{{ run_started_at.strftime("%F %H") }}}}' as c,
            'current_date now()' as d, id as my_current_date, {{{{ year() }}}} as e from {{{{ ref('u') }}}}""",
        ONE,
        expect(
            "a,b,c,d,my_current_date,e\n2024-02-29,2024-02-29 12:00,2024-02-29 12,current_date now(),1,2024"
        ),
        expect("a\n2024-03-01"),
        arguments=NOW,
    ),
    Case(
        "b7_functions",
        PASS,
        'select now() as a, LOCALTIMESTAMP as b, 1 as "now()", 2 as current_date_x',
        expect("a,b,now(),current_date_x\n2024-02-29 12:00,2024-02-29 12:00,1,2"),
        arguments=NOW,
        only=("duckdb", "postgres"),
    ),
    Case("b7_not_a_moment", REFUSE, "b7", ONE + GOOD, "not a moment", arguments="now='2024-02-30'"),
    Case(
        "b8_none",
        PASS,
        "select {{ cents(1) }} as c, {{ region() }} as r, {{ count_kinds() }} as k",
        expect("c,r,k\n100,home,1"),
    ),
    *red_and_green(
        "b8_all",
        "b8_none",
        "",
        expect("c,r,k\n5,away,2"),
        expect("c,r,k\n100,home,1"),
        arguments="vars={'rate': 5}, env_vars={'UNDERSTUDY_REGION': 'away'}, macros={'kinds': ['a', 'b']}",
    ),
    Case(
        "b8_one_case_alone",
        PASS,
        None,
        "".join(
            f"{{% call understudy.unit_test('b8_none', {given}) %}}{expect(rows=[{'c': c}])}{{% endcall %}}"
            for given, c in [
                ("macros={'rate': 2}", 2),
                ("'none'", 100),
                ("macros={'shop.rate': 3}", 3),
                ("vars={'rate': 4}", 4),
                ("'none'", 100),
            ]
        ),
    ),
    Case(
        "b8_dbt_macro",
        PASS,
        "select {{ dbt.current_timestamp() }} as id",
        GOOD,
        arguments="macros={'dbt.current_timestamp': '1'}",
    ),
    Case(
        "b8_no_such_macro",
        REFUSE,
        "b8_none",
        GOOD,
        "Did you mean 'kinds'",
        arguments="macros={'kindz': []}",
    ),
    *red_and_green(
        "b11",
        """
        {% call set_sql_header(config) %}
        {% if target.type == 'duckdb' %} create macro twice(x) as x * 2;
        {% elif target.type == 'bigquery' %} create temp function twice(x int64) as (x * 2);
        {% elif target.type == 'snowflake' %} create temporary function twice(x int) returns int as 'x * 2';
        {% else %} create function twice(x int) returns int as 'select x * 2' language sql; {% endif %}
        {% endcall %}
        select twice(id) as id from {{ ref('u') }}
        """,
        ONE,
        expect("id\n2"),
        GOOD,
    ),
    Case(
        "b12_own_values",
        PASS,
        """{{ as_table() }} {{ config(meta={'owner': 'data'}) }}
        select {{ own_name() }} as a, '{{ model.name }}' as b, '{{ config.get("nothing", default="x") }}' as c, '{{ (config.get("meta") or {}).owner }}' as d""",
        expect("a,b,c,d\nb12_own_values table,b12_own_values,x,data"),
    ),
    *red_and_green(
        "b12_package",
        "fees",
        mock("invoices", "id\n2", package="billing"),
        expect("fee,label\n6,billing"),
        expect("label\nshop"),
        arguments="package='billing'",
    ),
    Case(
        "b12_package_between",
        PASS,
        "select fee, label, {{ label() }} as own, {{ var('fee', 0) }} as no_fee from {{ ref('billing', 'fees') }}",
        mock("invoices", "id\n2") + expect("fee,label,own,no_fee\n6,billing,shop,0"),
    ),
    Case(
        "b12_command",
        PASS,
        "select {{ 1 if flags.WHICH == 'run' and not flags.FULL_REFRESH else 0 }} as id",
        GOOD,
    ),
    Case(
        "b12_contract",
        PASS,
        "{{ config(materialized='table') }} select 2.444 as x",
        expect("x\n2.44"),
        files={
            "models/contract.yml": {
                "models": [
                    {
                        "name": "b12_contract",
                        "config": {"contract": {"enforced": True}},
                        "columns": [{"name": "x", "data_type": "decimal(10,2)"}],
                    }
                ]
            }
        },
    ),
    Case(
        "b13_writes",
        REFUSE,
        "{% do run_query('delete from ' ~ target.schema ~ '.audit') %} select 1 as id",
        GOOD,
        "may write only",
    ),
    Case(
        "b13_drops",
        REFUSE,
        "{% do adapter.drop_relation(api.Relation.create(target.database, target.schema, 'audit', 'table')) %} select 1 as id",
        GOOD,
        "changes the warehouse",
    ),
    Case(
        "b13_strategy_writes",
        REFUSE,
        incremental("incremental_strategy='audited'"),
        NEW_PAIR + NO_ROWS,
        "may write only",
    ),
    Case(
        "b13_database_error",
        REFUSE,
        incremental(f"unique_key='no_such_key', {BY_KEY}"),
        NEW_PAIR + NO_ROWS,
        "no_such_key",
    ),
    Case(
        "b13_python",
        REFUSE,
        "in_python",
        NO_ROWS,
        "unit-test target",
        files={"models/in_python.py": "def model(dbt, session):\n    return dbt.ref('u')\n"},
    ),
    Case(
        "b13_python_mocked",
        PASS,
        "select * from {{ ref('in_python') }}",
        mock("in_python", "id\n1") + GOOD,
    ),
]
