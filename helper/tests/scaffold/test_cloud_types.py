"""Snowflake's and BigQuery's own types are masked into values that they can still read."""

import pytest

from harness.warehouses import ENGINES

MARKS = ("zqxjk", "7a71786a6b", "enf4ams", "8675309", "1971-03")
SHARED = """867530900 as id, 'zqxjk' as note, cast('1971-03-10' as date) as birth_date,
    parse_json('{"zqxjk": {"phone": 8675309}}') as doc"""
OWN = {
    "snowflake": """hex_decode_binary('7a71786a6b') as content, cast(19.99 as float) as share,
        cast('2024-01-01 00:00:00.000001+02:00' as timestamp_tz) as seen""",
    "bigquery": """from_base64('enF4ams=') as content, 19.99 as share, ['zqxjk'] as tags,
        struct('zqxjk' as who, 8675309 as phone) as nested,
        timestamp '2024-01-01 00:00:00.000001' as seen""",
}


@pytest.mark.parametrize("engine", [name for name in ENGINES if name in OWN], scope="session")
def test_no_value_leaks_and_the_test_passes(project, engine):
    sources = {"sources": [{"name": "raw", "tables": [{"name": "people"}]}]}
    model = "select * from {{ source('raw', 'people') }}"
    project.write({"models/everything.sql": model, "models/sources.yml": sources})
    project.sql("create schema raw")
    select = f"select {SHARED}, {OWN[engine]} from (select 1 as one) understudy_untranslated"
    project.sql(f"create table raw.people as {select}")

    result = project.understudy("scaffold", "--select", "everything")
    assert "1 written" in result.stdout, result.output
    assert "Not compared" not in result.stdout
    for text in [result.output, *(path.read_text() for path in project.root.glob("seeds/**/*.*"))]:
        assert not [mark for mark in MARKS if mark in text.lower()], text
    assert project.dbt("test")["everything"].status == "pass"
