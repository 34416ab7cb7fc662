"""Under `--keep`, random values of every type go warehouse, CSV, warehouse, and stay the same."""

import json
import os
import random
import uuid
from functools import partial

ROWS = 12
PIECES = [
    *"ab ,;|\t\n\"'\\%{}#é😀", "null", "NULL", "--", "{{ 1 }}", "{% x %}", "007", "1e5", "true", "",
]  # fmt: skip


def makers(rng, engine):
    """For each type, a function that gives the SQL of a random value's text."""

    def quoted(text):
        return "'" + text.replace("'", "''") + "'"

    def text(pieces=PIECES):
        return "".join(rng.choices(pieces, k=rng.randint(0, 5)))

    def digits(count):
        return "".join(rng.choices("0123456789", k=count))

    def day():
        return f"{rng.randint(1000, 9000)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"

    def clock():
        return f"{rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}.{digits(6)}"

    def real(exponent):
        usual = repr(rng.uniform(-9, 9) * 10.0 ** rng.randint(-exponent, exponent))
        return rng.choice([usual, usual, usual, "NaN", "Infinity", "-Infinity", "0.1"])

    plain = {
        "boolean": lambda: rng.choice(["true", "false"]),
        "smallint": lambda: str(rng.randint(-32768, 32767)),
        "bigint": lambda: str(rng.randint(-(2**63), 2**63 - 1)),
        "decimal(38, 10)": lambda: f"{rng.choice('+-')}{digits(28)}.{digits(10)}",
        "real": lambda: real(30),
        "double precision": lambda: real(300),
        "text": text,
        "varchar(40)": lambda: text([*PIECES, "\r", "\r\n"]),
        "date": day,
        "time": clock,
        "timestamp": lambda: f"{day()} {clock()}",
        "timestamptz": lambda: f"2{day()[1:]} {clock()}+{rng.randrange(12):02}:30",
        "interval": lambda: f"{rng.randint(-30, 30)} months {digits(2)} days {digits(5)} seconds",
        "uuid": lambda: str(uuid.UUID(int=rng.getrandbits(128))),
        "json": lambda: json.dumps({"k": [text(), rng.random(), None], "n": int("1" + digits(17))}),
        "raw.mood": lambda: rng.choice(["good", "so, so"]),
    }
    found = {name: lambda make=make: quoted(make()) for name, make in plain.items()}
    hexadecimal = "unhex('{}')" if engine == "duckdb" else "decode('{}', 'hex')"
    found["bytea"] = lambda: hexadecimal.format(rng.randbytes(rng.randrange(6)).hex())

    def array(item):
        values = [rng.choice([found[item](), "null"]) for _ in range(3)]
        return f"array[{', '.join(f'cast({value} as {item})' for value in values)}]"

    for item in ("text", "decimal(38, 10)", "double precision", "timestamp"):
        found[f"{item}[]"] = partial(array, item)
    if engine == "duckdb":
        found["hugeint"] = lambda: digits(37)
        found["struct(a text, b date[])"] = lambda: f"row({found['text']()}, [{found['date']()}])"
        found["map(text, bigint)"] = lambda: f"map {{{found['text']()}: {found['bigint']()}}}"
    else:
        found["jsonb"] = found["json"]
        found["inet"] = lambda: f"'10.{rng.randrange(255)}.0.1'"
        found["raw.pair"] = lambda: f"row({found['text']()}, {found['date']()})"
    return found


def test_values_survive_the_round_trip(project, engine):
    rng = random.Random(int(os.environ.get("UNDERSTUDY_SEED", "1")))
    types = makers(rng, engine)
    project.sql("create schema raw; create type raw.mood as enum ('good', 'so, so')")
    if engine == "postgres":
        project.sql("create type raw.pair as (a text, b date)")
    columns = {f"c{number}": name for number, name in enumerate(types)}
    # A value with a carriage return sends its whole table inline, so that column goes apart.
    apart = [column for column, name in columns.items() if name == "varchar(40)"]
    tables = {"most": [column for column in columns if column not in apart], "returns": apart}
    files = {
        "models/s.yml": {"sources": [{"name": "raw", "tables": [{"name": t} for t in tables]}]}
    }
    for table, names in tables.items():
        project.sql(
            f"create table raw.{table} (n integer, {', '.join(f'{c} {columns[c]}' for c in names)})"
        )
        for number in range(ROWS):
            values = [
                f"cast({types[columns[c]]() if rng.random() < 0.9 else 'null'} as {columns[c]})"
                for c in names
            ]
            project.sql(f"insert into raw.{table} values ({number}, {', '.join(values)})")
        files[f"models/{table}.sql"] = f"select * from {{{{ source('raw', '{table}') }}}}"
    project.write(files)

    anchors = [f"--where=raw.{table}: true" for table in tables]
    result = project.understudy("scaffold", "-s", "*", "--keep", "*", "--rows", 2 * ROWS, *anchors)
    assert result.exit_code == 0, result.output
    assert "Not compared" not in result.stdout
    assert "fixture='most__raw_most'" in project.read("tests/unit/most.sql")

    same = [{"n": n, "verdict": "same"} for n in range(ROWS)]
    # The database itself then compares each mocked value with the original, as text.
    for table, names in tables.items():
        mock = (
            project.read(f"tests/unit/{table}.sql")
            .split("as scaffolded') %}")[1]
            .split("{{ understudy.expect")[0]
        )
        differs = " ".join(
            f"when cast(m.{c} as text) is distinct from cast(o.{c} as text) then '{columns[c]}'"
            for c in names
        )
        project.write(
            {
                f"models/{table}_again.sql": f"""
                    select o.n, case {differs} else 'same' end as verdict
                    from {{{{ source('raw', '{table}') }}}} m join raw.{table} o on m.n = o.n""",
                f"tests/unit/{table}_again.sql": (
                    f"{{% call understudy.unit_test('{table}_again', 'same') %}}{mock}"
                    f"{{{{ understudy.expect_rows(rows={same}) }}}}"
                    "{% endcall %}"
                ),
            }
        )
    run = project.dbt("test", "--select", "tag:unit_testing")
    assert [outcome.status for outcome in run.outcomes.values()] == ["pass"] * 4, run.output
