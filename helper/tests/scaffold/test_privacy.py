"""Marked values are planted in every kind of column. None may reach a file or the terminal."""

import csv
import json

import pytest
from dbt.cli.main import dbtRunner

MARK = "zqxjk"
#: What the numbers and dates that are marked as personal are spelt with.
PERSONAL = (
    "8675309",
    "1971-03",
    "48.85837",
    "7331",
    "4111111",
    "31337",
    *(f"1933-04-1{n}" for n in range(1, 5)),
    "03:14:15",
)

COMMON = {
    "id": "867530900 + i",
    "note": "'zqxjk note ' || i",
    "short": "cast('zqxjk' as varchar(5))",
    "email": "'zqxjk' || i || '@ZQXJK.example'",
    "padded": "'  Zqxjk  '",
    "lines": "'zqxjk' || chr(13) || chr(10) || 'zqxjk'",
    "status": "case when i = 1 then 'paid' else 'zqxjk' || i % 2 end",
    "day_text": "'1933-04-1' || i",
    "digits": "'411111111111111' || i",
    "doc": """cast('{"zqxjk": ["zqxjk", 4111111], "name": {"phone": 8675309}}' as json)""",
    "doc_text": """'{"name": "zqxjk", "list": [{"zqxjk": "1933-04-12"}]}'""",
    "tags": "array['zqxjk', null, 'zqxjk' || i]",
    "token": "cast('31337313-3731-4373-8137-31337313373' || i as uuid)",
    "mood": "cast('zqxjk' as raw.mood)",
    "moods": "cast(array['zqxjk'] as raw.mood[])",
    "bytes": "cast('zqxjk' as bytea)",
    "birth_date": "date '1971-03-10' + cast(i as integer)",
    "born_at": "timestamp '1971-03-10 03:14:15'",
    "salary": "cast(7331.25 + i * 10000 as decimal(9, 2))",
    "latitude": "cast(48.858370 as double precision)",
    "c1": "7331",
    "c2": "7331",
    "c3": "7331",
    "c4": "7331",
    "quantity": "40 + i",
}
OWN = {
    "duckdb": {
        "nested": "{'who': 'zqxjk', 'dob': date '1971-03-10', 'more': [{'x': 'zqxjk'}]}",
        "lookup": "map {'zqxjk': 'zqxjk'}",
        "either": "cast('zqxjk' as union(n integer, t varchar))",
    },
    "postgres": {
        "nested": "cast(row('zqxjk', date '1971-03-10') as raw.pair)",
        "binary_doc": """cast('{"zqxjk": "zqxjk"}' as jsonb)""",
        "words": "to_tsvector('zqxjk')",
        "address": "cast('2001:db8::7331' as inet)",
        "page": "cast('<zqxjk>zqxjk</zqxjk>' as xml)",
    },
}
SOURCE = "{{ source('raw', 'people') }}"
MODELS = {
    "everything": f"select *, c4 as salary_band from {SOURCE}",
    "parsed": f"""
        select split_part(email, '@', 2) as domain, cast(day_text as date) as day,
            cast(digits as decimal(20, 0)) as number, doc -> 'name' as name, upper(short) as short
        from {SOURCE} where email like '%.example' and status <> 'paid'
    """,
    # Production's values become part of the SQL itself.
    "pivot": f"""
        {{% set found = run_query('select distinct status from ' ~ source('raw', 'people')) %}}
        with wide as (select
        {{% for status in (found.columns[0].values() if execute else []) | sort %}}
            {{% do log(status, info=true) %}}{{% do print(status) %}}
            sum(case when status = '{{{{ status }}}}' then quantity end) as {{{{ status }}}},
        {{% endfor %}} count(*) as n from {SOURCE})
        select *, {{% if execute %}} coalesce({{{{ found.columns[0].values() | max }}}}, 0) +
            {{% endif %}} 1 as last from wide
    """,
    "bad_cast": f"select cast(note as integer) as n from {SOURCE} where cast(note as integer) > 0",
    "bad_render": """
        {% set found = run_query('select note from ' ~ source('raw', 'people')) %}
        {% if execute %}{{ exceptions.raise_compiler_error(found.rows[0][0]) }}{% endif %}
    """,
    "spelt_out": "select note from raw.people",
    "asks_around": """
        select '{{ run_query("select note from raw.people").rows[0][0] if execute }}' as note
    """,
}


@pytest.fixture(scope="module")
def scaffolded(new_project, engine):
    marks = [
        {"name": "c1", "config": {"tags": ["pii"]}},
        {"name": "c2", "config": {"meta": {"contains_pii": True}}},
    ]
    files = {f"models/{name}.sql": sql for name, sql in MODELS.items()}
    tables = [{"name": "people", "columns": marks}]
    project = new_project(
        engine, files | {"models/s.yml": {"sources": [{"name": "raw", "tables": tables}]}}
    )
    project.sql("create schema raw; create type raw.mood as enum ('zqxjk', 'other')")
    if engine == "postgres":
        project.sql("create type raw.pair as (who text, dob date)")
    columns = ", ".join(f"{sql} as {name}" for name, sql in (COMMON | OWN[engine]).items())
    project.sql(f"create table raw.people as select {columns} from generate_series(1, 4) n (i)")
    project.result = project.understudy(
        "scaffold", "-s", "*", "--from", "prod", "--mask", "c3", "--verbose"
    )
    # dbt's own logs and target/ of a run of the tests count too.
    command = ["test", "--select", "tag:unit_testing", "--quiet", *project.location]
    project.run = dbtRunner().invoke(command).result
    return project


def rows(project, name):
    with next(project.root.glob(f"seeds/fixtures/*/{name}.csv")).open(newline="") as file:
        return list(csv.DictReader(file))


def test_no_marked_value_is_in_any_file_or_output(scaffolded):
    files = [p for p in scaffolded.root.rglob("*") if p.is_file() and ".duckdb" not in p.name]
    assert {"dbt.log", "manifest.json", "everything__expected.csv"} <= {path.name for path in files}
    texts = {path: path.read_bytes().decode(errors="replace") for path in files}
    for where, text in (texts | {"output": scaffolded.result.output}).items():
        # Timings and checksums in dbt's own files hold any short run of digits now and then.
        is_ours = where == "output" or where.relative_to(scaffolded.root).parts[0] in (
            "seeds",
            "tests",
        )
        for mark in (MARK, MARK.encode().hex(), *(m for m in PERSONAL if is_ours or len(m) > 6)):
            assert mark not in text.lower(), f"{mark} is in {where}"


def test_the_masked_tests_pass(scaffolded):
    statuses = {result.node.name: result.status for result in scaffolded.run}
    assert statuses == dict.fromkeys(["everything", "parsed", "pivot"], "pass"), (
        scaffolded.result.output
    )


def test_failures_are_reported_and_stop_nothing(scaffolded):
    output = scaffolded.result.stdout
    assert scaffolded.result.exit_code == 2
    assert "bad_cast: failed" in output
    assert "bad_render: failed: bad_render does not render" in output
    for name in ("spelt_out", "asks_around"):
        assert f"{name}: no test: it reads the hard-coded table raw.people" in output


def test_the_summary_names_exactly_the_real_columns(scaffolded):
    assert "real      raw.people: quantity\n" in scaffolded.result.stdout.split("everything:")[1]
    assert "raw.people: day_text (its month)\n" in scaffolded.result.stdout.split("parsed:")[1]


def test_what_the_model_parses_keeps_its_shape(scaffolded):
    for row in rows(scaffolded, "parsed__raw_people"):
        assert row["email"].endswith(".example")
        assert row["day_text"].startswith("1933-04-")
        assert len(row["digits"]) == 16
        assert "name" in json.loads(row["doc"])
    assert "paid" in {row["status"] for row in rows(scaffolded, "parsed__raw_people")}


def test_identifiers_become_small_numbers(scaffolded):
    assert [row["id"] for row in rows(scaffolded, "everything__raw_people")] == ["1", "2", "3"]


def test_dbt_can_seed_the_fixtures_too(scaffolded):
    assert scaffolded.build("seed", "--target", "unit_test", "--select", "everything__raw_people")
    assert scaffolded.sql("select count(tags[1]) from unit_test.everything__raw_people") == [(3,)]
