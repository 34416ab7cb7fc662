"""Property: a case with `mock_this` gives what really running dbt twice on the same data gives."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from cases.case import expect, held, source
from harness.project import unit_test

SEEDS = range(2)
TODAY = datetime.now(UTC).replace(tzinfo=None, hour=0, minute=0, second=0, microsecond=0)
INCREMENTAL = {
    "default": "unique_key='id'",
    "append": "incremental_strategy='append'",
    "delete_insert": "incremental_strategy='delete+insert', unique_key=['id', 'kind']",
    "merge": "incremental_strategy='merge', unique_key='id'",
    "merge_some": "incremental_strategy='merge', unique_key='id', merge_update_columns=['kind'],"
    " incremental_predicates=['DBT_INTERNAL_DEST.amount > 2']",
    "microbatch": "incremental_strategy='microbatch', event_time='changed', batch_size='day',"
    f" begin='{TODAY - timedelta(days=3)}', unique_key='id' if target.type == 'postgres' else none",
}
SNAPSHOTS = {
    "timestamp": "strategy='timestamp', updated_at='changed', hard_deletes='invalidate'",
    "check": "strategy='check', check_cols='all', hard_deletes='new_record'",
}
SUBJECTS = [f"{name}_{seed}" for name in INCREMENTAL | SNAPSHOTS for seed in SEEDS]
# A snapshot's real run reads the real clock; both sides get this one instead.
CLOCK = "{% macro snapshot_get_time() %}cast('{{ var('clock', '2030-01-02') }}' as timestamp){% endmacro %}"


def random_rows(rng):
    return [
        {
            "id": key,
            "kind": rng.choice(["a", "b", None]),
            "amount": rng.randint(0, 5),
            "changed": str(TODAY - timedelta(hours=rng.randint(1, 90))),
        }
        for key in rng.sample(range(9), 6)
    ]


def project_files():
    tables = [{"name": f"rows_{seed}", "config": {"event_time": "changed"}} for seed in SEEDS]
    files = {
        "models/sources.yml": {"sources": [{"name": "raw", "tables": tables}]},
        "macros/clock.sql": CLOCK,
    }
    for seed in SEEDS:
        select = f"select * from {{{{ source('raw', 'rows_{seed}') }}}}"
        for name, settings in INCREMENTAL.items():
            newer = "{% if is_incremental() %} where amount >= (select min(amount) + 1 from {{ this }}) {% endif %}"
            code = f"{{{{ config(materialized='incremental', {settings}) }}}} {select} {newer * (name == 'append')}"
            files[f"models/{name}_{seed}.sql"] = code
        for name, settings in SNAPSHOTS.items():
            code = f"{{{{ config(unique_key='id', {settings}) }}}} {select}"
            files[f"snapshots/{name}_{seed}.sql"] = (
                f"{{% snapshot {name}_{seed} %}}{code}{{% endsnapshot %}}"
            )
    return files


def really_run(project, data, clock):
    """Loads the sources, runs dbt, and returns what each subject's table then holds."""
    for seed, rows in data.items():
        values = ", ".join(repr(tuple(row.values())).replace("None", "null") for row in rows)
        project.sql(
            f"create schema if not exists raw; drop table if exists raw.rows_{seed};"
            f"create table raw.rows_{seed} (id int, kind text, amount int, changed timestamp);"
            f"insert into raw.rows_{seed} values {values}"
        )
    project.build("build", "--vars", f"clock: '{clock}'")
    tables = {}
    for name in SUBJECTS:
        columns = f"select column_name from information_schema.columns where table_name = '{name}'"
        names = [column for (column,) in project.sql(columns)]
        rows = project.sql(
            f"select {', '.join(f'cast({n} as text)' for n in names)} from dev.{name}"
        )
        tables[name] = [dict(zip(names, row, strict=True)) for row in rows]
    return tables


@pytest.fixture(scope="module")
def run(new_project, engine):
    project = new_project(engine, project_files())
    rng = random.Random(20270105)
    first, second = ({seed: random_rows(rng) for seed in SEEDS} for _ in range(2))
    before = really_run(project, first, "2030-01-01")
    after = really_run(project, second, "2030-01-02")
    project.sql("drop schema dev cascade; drop schema raw cascade")
    types = {"id": "int", "kind": "text", "amount": "int", "changed": "timestamp"}
    for name in SUBJECTS:
        assert before[name] != after[name] or name.startswith("microbatch")
        seed = int(name[-1])
        one, two = (
            source(f"rows_{seed}", rows=data[seed], types=types) for data in (first, second)
        )
        cases = {
            "first": unit_test(name, one, expect(rows=before[name]), vars={"clock": "2030-01-01"}),
            "second": unit_test(name, held(rows=before[name]), two, expect(rows=after[name])),
            "red": unit_test(name, held(rows=before[name]), two, expect(rows=after[name][1:])),
        }
        project.write({f"tests/{name}_{kind}.sql": text for kind, text in cases.items()})
    return project.dbt("test", "--threads=4", "--no-use-colors")


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_result_is_that_of_a_real_run(run, name):
    for kind, status in [("first", "pass"), ("second", "pass"), ("red", "fail")]:
        assert run[f"{name}_{kind}"].status == status, run[f"{name}_{kind}"].text
