"""Every type of DuckDB and Postgres, in mocks and expectations, inline and in CSV."""

from cases.case import FAIL, PASS, REFUSE, Case, expect, mock, typed

FILES = {}

#: Run before the cases: types that a warehouse knows only by name.
SET_UP = {
    "postgres": "create type mood as enum ('ok', 'sad'); create type point2 as (a int, b text)"
}

UUID = "0b7e7a2c-6f0e-4c57-9d3a-1f2e3d4c5b6a"
WIDE = "1234567890123456789012345678.0123456789"

# name: (DuckDB type, Postgres type, a value, the same value spelt otherwise, another value)
TYPES = {
    "array": ("integer[]", "integer[]", "[1, 2]", [1, 2], "[2, 1]"),
    "empty_array": ("integer[]", "integer[]", "[]", [], None),
    "text_array": (
        "varchar[]",
        "text[]",
        '["a,b", "x\\ny", null]',
        ["a,b", "x\ny", None],
        '["a", "b", "x\\ny", null]',
    ),
    "float_array": ("double[]", "float8[]", "[0.30000000000000004]", [0.3], "[0.31]"),
    "struct": (
        "struct(a integer, b varchar)",
        "point2",
        '{"a": 1}',
        {"b": None, "a": 1},
        '{"a": 1, "b": ""}',
    ),
    "map": ("map(varchar, integer)", None, '{"a": 1, "b": 2}', {"b": 2, "a": 1}, '{"a": 1}'),
    "deep": (
        "struct(tags varchar[], p struct(x decimal(4,1)))[]",
        None,
        "[{'tags': [a], 'p': {'x': 1.5}}]",
        [{"tags": ["a"], "p": {"x": 1.5}}],
        "[{'tags': [a]}]",
    ),
    "enum": ("enum('ok', 'sad')", "mood", "ok", "ok", "sad"),
    "json": (
        "json",
        "json",
        '{"a": 1, "b": {"y": 2, "x": [3]}}',
        {"b": {"x": [3], "y": 2}, "a": 1},
        '{"a": 1}',
    ),
    "uuid": ("uuid", "uuid", UUID, UUID.upper(), UUID.replace("0b", "1b")),
    "binary": ("blob", "bytea", "\\xAA", "\\xaa", "\\xAB"),
    "interval": ("interval", "interval", "1 day 2 hours", "26 hours", "1 day"),
    "zone": (
        "timestamptz",
        "timestamptz",
        "2024-01-01 12:00:00+02",
        "2024-01-01T10:00:00Z",
        "2024-01-01 12:00:00+00",
    ),
    "time": ("time", "time", "17:45:00", "5:45 PM", "17:45:01"),
    "wide": ("decimal(38,10)", "numeric(38,10)", WIDE, WIDE + "0", WIDE[:-1] + "8"),
    "nan": ("double", "float8", "NaN", "nan", "0"),
    "infinity": ("double", "float8", "-Infinity", "-inf", "Infinity"),
    "single": ("float", "real", "19.99", 19.99, "19.9901"),
    "boolean": ("boolean", "boolean", "TRUE", True, "false"),
}

# A nested value that the type would change: (DuckDB type, Postgres type, value)
DAMAGED = {
    "rounded_item": ("decimal(4,1)[]", "numeric(4,1)[]", "[1.25]"),
    "cut_item": ("date[]", "date[]", '["2024-01-01 17:45"]'),
    "fraction_item": ("integer[]", None, "[1.5]"),
    "unknown_field": (None, "point2", '{"c": 1}'),
}


def models(name, engine, type_name):
    return {
        f"models/{name}_{engine}_in.sql": typed(id="integer", x=type_name),
        f"models/{name}_{engine}.sql": f"select * from {{{{ ref('{name}_{engine}_in') }}}}",
    }


def cases_of(name, engine, type_name, value, same, other):
    row = "b10" if name in ("json", "zone") else "b9"
    subject, parent = f"{name}_{engine}", f"{name}_{engine}_in"
    csv = f'x,id\n"{value.replace('"', '""')}",1\n'
    files = models(name, engine, type_name) | {f"seeds/fixtures/{subject}_file.csv": csv}
    from_file = mock(parent, fixture=f"{subject}_file")
    for suffix, verdict, body in [
        ("file", PASS, from_file + expect(rows=[{"x": same}])),
        (
            "inline",
            PASS,
            mock(parent, rows=[{"x": same, "id": 1}]) + expect(fixture=f"{subject}_file"),
        ),
        ("left_out", PASS, mock(parent, "id\n1") + expect("id|x\n1|")),
        ("red", FAIL, from_file + expect(rows=[{"x": other}])),
    ]:
        yield Case(f"{row}_{subject}_{suffix}", verdict, subject, body, files=files, only=(engine,))


def damage_cases(name, engine, type_name, value):
    subject, rows = f"{name}_{engine}", [{"x": value}]
    settings = {"files": models(name, engine, type_name), "only": (engine,)}
    yield Case(
        f"a2_{subject}",
        REFUSE,
        subject,
        mock(f"{subject}_in", rows=rows) + expect("id\n1"),
        "does not fit",
        **settings,
    )
    yield Case(
        f"a1_{subject}",
        REFUSE,
        subject,
        mock(f"{subject}_in", "id\n1") + expect(rows=rows),
        "cannot equal",
        **settings,
    )


CASES = [
    case
    for make, table in [(cases_of, TYPES), (damage_cases, DAMAGED)]
    for name, (duckdb, postgres, *values) in table.items()
    for engine, type_name in [("duckdb", duckdb), ("postgres", postgres)]
    if type_name
    for case in make(name, engine, type_name, *values)
]
