"""Each model has bugs that only well-chosen rows show. Its scaffolded test must catch them."""

import csv
import re

import pytest

RAW = {
    "people": """i as id, 'Person ' || i as name, 'p' || i || '@' || case when i % 50 = 0
        then 'staff' else 'mail' end || '.example' as email, i % 3 as region,
        case when i % 40 > 0 then i % 90 end as score, md5(cast(i as text)) as unused,
        cast(nullif(floor(i / 2.0), 0) as integer) as boss
        from generate_series(1, 300) n (i)""",
    "orders": """i as id, 1 + i * 7 % 290 + case when i = 5 then 999 else 0 end as person_id,
        case when i = 777 then 'lost' when i % 9 = 0 then 'void' else 'done' end as status,
        i % 113 as amount, date '2024-01-01' + cast(i % 200 as integer) as day, i % 2 as lane
        from generate_series(1, 900) n (i)""",
    "rates": "i % 3 as region, i % 2 as lane, 10 + i as fee from generate_series(1, 5) n (i)",
    "clicks": """i as id, case when i = 61234 then 'rare' else 'usual' end as kind, i % 10 as n
        from generate_series(1, 100000) n (i)""",
}

#: Each model's SQL, with {table} for a source; then pairs of right and wrong text.
MODELS = {
    "rare_arm": (
        "select id, case when kind = 'rare' then n + 100 else n end as v from {clicks}",
        ("n + 100", "n + 10"),
    ),
    "boundary": (
        "select id from {orders} where amount >= 100 and day between '2024-02-01' and '2024-05-01'",
        (">= 100", "> 100"), ("'2024-05-01'", "'2024-04-01'"), ("amount >= 100 and", ""),
    ),
    "renamed_keys": (
        """with o as (select id as order_key, person_id as who, amount from {orders}
            where status <> 'void'),
        t as (select who as owner, sum(amount) as total from o group by 1)
        select p.name, t.total from (select id as k, name from {people}) p
        left join t on p.k = t.owner""",
        ("left join", "join"), ("left join", "full join"), ("sum(", "max("), ("<> 'void'", "<> ''"),
    ),
    "composite": (
        """select o.id, r.fee from {orders} o join {people} p on o.person_id = p.id
        left join {rates} r on r.region = p.region and r.lane = o.lane and r.fee > 11""",
        (" and r.lane = o.lane", ""), ("o join", "o left join"), ("> 11", ">= 11"),
    ),
    "nulls": (
        """select region, count(score) as scored, count(distinct score % 2) as kinds,
        sum(coalesce(score, -1)) as total from {people} group by region having count(*) > 1""",
        ("count(score)", "count(*)"), ("distinct ", ""), (", -1", ", 0"),
    ),
    "latest": (
        """select id, person_id from (select *, row_number() over (
            partition by person_id order by day desc, id) as n from {orders}) x where n = 1""",
        ("day desc", "day"), ("n = 1", "n >= 1"),
    ),
    "stacked": (
        """select id, 'person' as kind from {people} where email like '%@staff.%'
        union all select id, status from {orders} where status = 'lost'""",
        ("like '%@staff.%'", "like '%'"), ("= 'lost'", "= 'gone'"),
    ),
    "difference": (
        "select id from {people} except select person_id from {orders}",
        ("except select person_id from", "except select -person_id from"),
    ),
    "in_both": (
        "select id from {people} intersect select person_id from {orders} where status = 'lost'",
        ("intersect", "except"),
    ),
    "correlated": (
        """select p.id from {people} p where exists (
            select 1 from {orders} o where o.person_id = p.id and o.status = 'lost')""",
        ("where exists", "where not exists"),
    ),
    "comma_join": (
        """select distinct p.region, r.fee from {people} p, {rates} r
        where p.region = r.region and r.fee >= (select min(fee) from {rates})""",
        ("distinct ", ""),
    ),
    "recursive": (
        """with recursive up as (select id, boss, 0 as depth from {people}
            union all select up.id, p.boss, depth + 1 from up join {people} p on up.boss = p.id)
        select id, max(depth) as depth from up group by id""",
        ("depth + 1", "depth + 2"),
    ),
    "clock": (
        "select id, current_date - day as age from {orders} where day > current_date - 30",
        ("> current_date - 30", ">= current_date - 30"),
    ),
    "jinja_clock": (
        """select id from {orders} where day >=
        '{{{{ modules.datetime.date.today() - modules.datetime.timedelta(days=3) }}}}'""",
        ("day >=", "day >"),
    ),
    "asked_clock": (
        """{{% set asked = run_query('select current_date - 3') %}}
        select id from {orders} where day >= '{{{{ asked.rows[0][0] if execute }}}}'""",
        ("day >=", "day >"),
    ),
    "incremental": (
        """{{{{ config(materialized='incremental', unique_key='id') }}}}
        select id, day, amount from {orders} {{% if is_incremental() %}}
        where day > (select max(day) from {{{{ this }}}}) {{% endif %}}""",
        ("day > (", "day >= ("), ("max(day)", "min(day) - 1"),
    ),
    "unsteady": (
        """select id, random() as luck, row_number() over () as place, amount * 2 as twice,
        md5('{{{{ invocation_id }}}}') as run from {orders}""",
        ("* 2", "+ 2"),
    ),
}  # fmt: skip

SNAPSHOT = """
    {{% snapshot {name} %}}
    {{{{ config(unique_key='id', strategy='check', check_cols={checked},
        hard_deletes='{deletes}') }}}}
    select id, amount, day from {{{{ source('raw', 'orders') }}}}
    {{% endsnapshot %}}
"""


#: What BigQuery spells otherwise.
ON_BIGQUERY = {
    "except select": "except distinct select",
    "intersect select": "intersect distinct select",
    "score % 2": "mod(score, 2)",
    "random()": "rand()",
    "current_date - day": "date_diff(current_date, day, day)",
}


def model(sql):
    return sql.format(**{name: f"{{{{ source('raw', '{name}') }}}}" for name in RAW})


def spelt(sql, engine):
    for usual, own in ON_BIGQUERY.items() if engine == "bigquery" else ():
        sql = sql.replace(usual, own)
    return sql


def snapshot(name, checked=("amount", "day"), deletes="invalidate"):
    return SNAPSHOT.format(name=name, checked=list(checked), deletes=deletes)


BUGS = {
    f"{name}_bug_{number}": (name, model(sql.replace(right, wrong)))
    for name, (sql, *bugs) in MODELS.items()
    for number, (right, wrong) in enumerate(bugs)
}
BY_NOTHING = "over (order by 1)"
SNAPSHOT_BUGS = {
    "history_unchecked": {"checked": ["amount"]},
    "history_undeleted": {"deletes": "ignore"},
}


@pytest.fixture(scope="module")
def scaffolded(new_project, engine):
    tables = [{"name": name} for name in RAW]
    tables[0]["columns"] = [{"name": "id", "data_tests": ["unique"]}]
    files = {f"models/{name}.sql": spelt(model(sql), engine) for name, (sql, *_) in MODELS.items()}
    files["models/sources.yml"] = {"sources": [{"name": "raw", "tables": tables}]}
    if engine == "spark":
        # It has no row_number without an order, and without Delta no snapshot's second run.
        files["models/unsteady.sql"] = files["models/unsteady.sql"].replace("over ()", BY_NOTHING)
    else:
        files["snapshots/history.sql"] = snapshot("history")
    project = new_project(engine, files)
    project.sql("create schema raw")
    for name, select in RAW.items():
        project.sql(f"create table raw.{name} as select {select}")
    result = project.understudy("scaffold", "--select", "*", "--verbose")
    assert result.exit_code == 0, result.output
    project.sql("drop schema raw cascade")
    project.summary = dict(re.findall(r"(?m)^(\w+): (.*(?:\n .*)*)", result.stdout))
    return project


@pytest.fixture(scope="module")
def verdicts(scaffolded, engine):
    """Each bug is a copy of its model, with a copy of that model's test."""
    bugs = {f"models/{bug}.sql": (name, sql) for bug, (name, sql) in BUGS.items()}
    bugs |= {f"snapshots/{b}.sql": ("history", snapshot(b, **c)) for b, c in SNAPSHOT_BUGS.items()}
    for path, (name, sql) in bugs.items():
        if name not in scaffolded.summary:
            continue
        sql = sql.replace("over ()", BY_NOTHING) if scaffolded.warehouse.name == "spark" else sql
        bug = path.split("/")[1].removesuffix(".sql")
        test = scaffolded.read(f"tests/unit/{name}.sql").replace(f"test('{name}'", f"test('{bug}'")
        scaffolded.write({path: spelt(sql, engine), f"tests/unit/{bug}.sql": test})
    return scaffolded.dbt("test", "--select", "tag:unit_testing")


def skip_snapshot_on_spark(project, name):
    if project.warehouse.name == "spark" and name.startswith("history"):
        pytest.skip("a snapshot needs Delta")


def fixture(project, name):
    (path,) = project.root.glob(f"seeds/fixtures/*/{name}.csv")
    header, *rows = path.read_text().splitlines()
    return list(csv.DictReader([header.lower(), *rows]))  # Snowflake's names are upper case.


@pytest.mark.parametrize("name", [*MODELS, "history"])
def test_the_test_passes_on_an_empty_database(scaffolded, verdicts, name):
    skip_snapshot_on_spark(scaffolded, name)
    assert verdicts[name].status == "pass", verdicts[name].text
    assert fixture(scaffolded, f"{name}__expected")
    assert ("by keys alone" in scaffolded.summary[name]) == (name == "recursive")
    assert "could not be counted" not in scaffolded.summary[name]


@pytest.mark.parametrize("bug", [*BUGS, *SNAPSHOT_BUGS])
def test_the_test_catches_the_bug(scaffolded, verdicts, bug):
    skip_snapshot_on_spark(scaffolded, bug)
    assert verdicts[bug].status == "fail", verdicts[bug].text


def test_fixtures_are_small_and_hold_only_what_is_read(scaffolded):
    for path in scaffolded.root.glob("seeds/fixtures/*/*__raw_*.csv"):
        assert len(path.read_text().splitlines()) <= 21
    assert list(fixture(scaffolded, "renamed_keys__raw_people")[0]) == ["id", "name"]
    assert list(fixture(scaffolded, "latest__raw_orders")[0]) == ["id", "person_id", "day"]


def test_the_summary_names_branches_reached_and_missed(scaffolded):
    assert "reached when kind = 'rare': true" in scaffolded.summary["rare_arm"].lower()
    assert "reached join t: no match" in scaffolded.summary["renamed_keys"].lower()
    assert re.search(
        r"missed  having .*: false \(no row in the data\)", scaffolded.summary["nulls"].lower()
    )


def test_unsteady_columns_are_left_out_and_named(scaffolded):
    assert list(fixture(scaffolded, "unsteady__expected")[0]) == ["id", "twice"]
    assert "input order: luck, place, run." in scaffolded.summary["unsteady"].lower()
    assert "Not compared" in scaffolded.read("tests/unit/unsteady.sql")


def test_the_clock_comes_from_the_data(scaffolded):
    assert "now='2024-07-19 12:00:00'" in scaffolded.read("tests/unit/clock.sql")
    assert "now=" not in scaffolded.read("tests/unit/boundary.sql")


def test_each_file_asks_for_a_review(scaffolded):
    for path in ("tests/unit/latest.sql", "seeds/fixtures/latest/_fixtures.yml"):
        assert "records what the model does today" in scaffolded.read(path)
