"""Spark's own types through scaffold and diff, on few enough tables for `make test-spark-short`."""

import json
import subprocess
import sys

import pytest

from harness.warehouses import ENGINES

pytestmark = pytest.mark.skipif("spark" not in ENGINES, reason="`make test-spark` runs it")

MARKS = ("zqxjk", b"zqxjk".hex(), "8675309", "1971-03")
PEOPLE = r"""
    select 867530900 + id as id, id as quantity, if(id = 777, 'rare', 'usual') as kind,
        concat('zqxjk\\ ${', 'env:HOME} \'', id) as note, date '1971-03-10' as birth_date,
        array('zqxjk', null) as tags, map('zqxjk', array('zqxjk')) as lookup, binary('zqxjk') as bytes,
        named_struct('who', 'zqxjk', 'dob', date '1971-03-10', 'a b', 0.00000001) as nested,
        parse_json('{"zqxjk": {"phone": 8675309}}') as doc, id / 7 as share, float(id / 7) as single,
        timestamp '2024-01-01 00:00:00.000001' as seen, timestamp_ntz '2024-01-01 12:00:00' as local
    from range(1000)"""
SOURCE = "{{ source('raw', 'people') }}"
MODELS = {
    "everything": f"select *, if(kind = 'rare', quantity + 100, quantity) as v from {SOURCE}",
    "failing": "select n from {{ source('raw', 'strict') }} where n > 0",
}


def test_scaffold_finds_the_rare_row_and_shows_no_value(new_project):
    files = {f"models/{name}.sql": sql for name, sql in MODELS.items()}
    files["models/s.yml"] = {
        "sources": [{"name": "raw", "tables": [{"name": "people"}, {"name": "strict"}]}]
    }
    project = new_project("spark", files)
    project.sql("create schema raw")
    project.warehouse.run(f"create table raw.people as {PEOPLE}")
    project.warehouse.run("create view raw.strict as select int(note) as n from raw.people")

    # In a process of its own, where pyspark's log of an error would reach the terminal.
    command = [sys.executable, "-m", "dbt_understudy", "scaffold", "-s", "*", *project.location]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "1 written" in result.stdout, result
    assert "Not compared" not in result.stdout
    assert "failing: failed" in result.stdout
    assert "CAST_INVALID_INPUT" in result.stdout
    written = [path for name in ("seeds", "tests") for path in (project.root / name).rglob("*.*")]
    for text in [result.stdout, result.stderr, *(path.read_text() for path in written)]:
        assert not [mark for mark in MARKS if mark in text.lower()], text

    project.sql("drop schema raw cascade")
    test = project.read("tests/unit/everything.sql")
    project.write(
        {
            "models/bug.sql": MODELS["everything"].replace("+ 100", "+ 10"),
            "tests/unit/bug.sql": test.replace("test('everything'", "test('bug'"),
        }
    )
    run = project.dbt("test", "--threads", "2")
    assert (run["everything"].status, run["bug"].status) == ("pass", "fail"), run.output


#: Each column's old and new value.
SAME = {
    "float_sum": ("0.1D + 0.2D", "0.3D"),
    "map_order": ("map('a', 1, 'b', 2)", "map('b', 2, 'a', 1)"),
    "key_order": ("""parse_json('{"a": 1, "b": 2}')""", """parse_json('{"b":2,"a":1}')"""),
    "rescaled": ("0.00000001", "0.0000000100"),
}
CHANGED = {
    "widened": ("2", "999L"),
    "tiny": ("0.00000001", "0.00000004"),
    "collated": ("'x' collate utf8_lcase", "'X' collate utf8_lcase"),
    "null_field": ("named_struct('a', int(null))", "cast(null as struct<a: int>)"),
    "comma": ("array('a, b')", "array('a', 'b')"),
    "null_word": ("array('null')", "array(string(null))"),
    "bytes": ("x'ff'", "x'fe'"),
    "clocks_go_back": ("array(timestamp '2024-10-27 00:30:00Z')", "array(timestamp '2024-10-27 01:30:00Z')"),
}  # fmt: skip


def test_diff_compares_sparks_types_in_any_time_zone(new_project):
    keyed = {"name": "keyed", "config": {"meta": {"primary-key": "id"}}}
    files = dict.fromkeys(["models/keyed.sql", "models/keyless.sql"], "select 1 as id")
    project = new_project("spark", files | {"models/s.yml": {"models": [keyed]}})
    for side, schema in enumerate(["prod", "dev"]):
        project.sql(f"create schema {schema}")
        values = ", ".join(f"{pair[side]} as {name}" for name, pair in (SAME | CHANGED).items())
        for statement in (
            f"create table {schema}.keyed as select nullif(id, 0) as id, {values} from range(2)",
            f"create view {schema}.keyless as select map(1, 2) as v from range({2 + side})",
        ):
            project.warehouse.run(statement)

    with project.warehouse.time_zone("Europe/Berlin"):
        result = project.understudy("diff", "--json", "--select", "shop", "--prod-schema", "prod")
    assert result.exit_code == 1, result.output
    keyed, keyless = (json.loads(line)["summary"] for line in result.stdout.splitlines())
    assert keyed["stats"]["diffCounts"] == dict.fromkeys(SAME, 0) | dict.fromkeys(CHANGED, 2)
    assert keyless["rows"]["exclusive"] == {"dataset1": 0, "dataset2": 1}
