"""Generated projects for the unit-test benchmark: the same tests in each tool's syntax."""

import json
import random
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

type Rows = list[dict[str, Any]]
type Files = dict[str, Any]

_INLINE_ROWS = 20
_TYPES = ("integer", "integer", "text", "decimal(10,2)", "date", "boolean")
_COLUMNS = dict(zip(("id", "key", "status", "amount", "day", "flag"), _TYPES, strict=True))
_JOIN = """select a.id, b.status, a.day,
  cast(a.amount + coalesce(c.amount, 0) + {n} as decimal(10,2)) as total,
  case when b.flag then 'yes' else 'no' end as flagged, c.key
from {{{{ ref('{0}') }}}} a
join {{{{ ref('{1}') }}}} b on b.id = a.id
left join {{{{ ref('{2}') }}}} c on c.id = a.id
where a.status <> 'void'
"""


@dataclass(frozen=True)
class Test:
    model: str
    given: dict[str, Rows]
    expected: Rows


@dataclass
class Workload:
    #: Models that dbt's own unit tests need built first.
    parents: dict[str, str] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)
    tests: list[Test] = field(default_factory=list)
    #: What dbt's own tests check in their place, where they cannot do the same.
    native_tests: list[Test] | None = None


def _typed(columns: dict[str, str]) -> str:
    return "select " + ", ".join(f"cast(null as {t}) as {name}" for name, t in columns.items())


def _value(rng: random.Random, type_name: str) -> Any:
    return {
        "integer": rng.randint(1, 99),
        "text": rng.choice(["paid", "open", "late", "void"]),
        "decimal(10,2)": rng.randint(100, 99999) / 100,
        "date": f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        "boolean": rng.random() < 0.5,
    }[type_name]


def _rows(rng: random.Random, columns: dict[str, str], count: int) -> Rows:
    rows = [{name: _value(rng, t) for name, t in columns.items()} for _ in range(count)]
    return [row | {"id": number} for number, row in enumerate(rows, 1)]


def _joined(a: Rows, b: Rows, c: Rows, n: int) -> Rows:
    """What `_JOIN` gives, worked out here so that no tool checks its own output."""
    return [
        {
            "id": left["id"],
            "status": middle["status"],
            "total": float(sum(Decimal(str(x)) for x in (left["amount"], right["amount"], n))),
            "day": left["day"],
            "flagged": "yes" if middle["flag"] else "no",
            "key": right["key"],
        }
        for left, middle, right in zip(a, b, [*c, *[{"amount": 0, "key": None}] * 10], strict=False)
        if left["status"] != "void"
    ]


def suite(models: int, tests_each: int = 3) -> Workload:
    """Each model joins three inputs of six columns; each input serves about three models."""
    rng = random.Random(models)
    inputs = [f"stg_{n}" for n in range(max(models, 3))]
    staging = f"select {', '.join(_COLUMNS)} from {{{{ ref('raw_rows') }}}}"
    workload = Workload(parents={"raw_rows": _typed(_COLUMNS)} | dict.fromkeys(inputs, staging))
    for n in range(models):
        names = [inputs[(n + step) % len(inputs)] for step in range(3)]
        workload.models[f"model_{n}"] = _JOIN.format(*names, n=n)
        for _ in range(tests_each):
            a, b, c = (_rows(rng, _COLUMNS, rng.randint(5, 10)) for _ in names)
            a[0]["status"] = "paid"
            given = dict(zip(names, (a, b, c), strict=True))
            workload.tests.append(Test(f"model_{n}", given, _joined(a, b, c, n)))
    return workload


def wide(rows: int = 1000, width: int = 40) -> Workload:
    columns = {"id": "integer"} | {f"c_{n}": _TYPES[n % 6] for n in range(1, width)}
    table = _rows(random.Random(rows), columns, rows)
    model = "select * from {{ ref('stg_wide') }}"
    test = Test("model_0", {"stg_wide": table}, table)
    return Workload({"stg_wide": _typed(columns)}, {"model_0": model}, [test])


def chain(length: int = 30) -> Workload:
    """One test through the whole chain; dbt's own tests need one for each link."""
    rows = _rows(random.Random(length), _COLUMNS, 8)
    at = [[row | {"key": row["key"] + n} for row in rows] for n in range(length + 1)]
    step = "select id, key + 1 as key, status, amount, day, flag from {{{{ ref('link_{}') }}}}"
    links = {f"link_{n + 1}": step.format(n) for n in range(length)}
    return Workload(
        parents={"link_0": _typed(_COLUMNS)} | links,
        tests=[Test(f"link_{length}", {"link_0": at[0]}, at[length])],
        native_tests=[
            Test(f"link_{n + 1}", {f"link_{n}": at[n]}, at[n + 1]) for n in range(length)
        ],
    )


def _models(workload: Workload) -> Files:
    files = {f"models/parents/{name}.sql": sql for name, sql in workload.parents.items()}
    return files | {f"models/{name}.sql": sql for name, sql in workload.models.items()}


def _table(rows: Rows, delimiter: str) -> str:
    cells = [["" if v is None else str(v).lower() for v in row.values()] for row in rows]
    return "".join(f"{delimiter.join(line)}\n" for line in [list(rows[0]), *cells])


def understudy_files(workload: Workload) -> Files:
    """One test a file. A short table stands in a block, a long one in a fixture."""
    files = _models(workload)
    for number, test in enumerate(workload.tests):
        lines = [f"{{% call understudy.unit_test('{test.model}', 'case {number}') %}}"]
        calls = [(f"mock_ref('{name}', ", rows) for name, rows in test.given.items()]
        for place, (call, rows) in enumerate([*calls, ("expect_rows(", test.expected)]):
            if len(rows) > _INLINE_ROWS:
                files[f"seeds/fixtures/rows_{number}_{place}.csv"] = _table(rows, ",")
                lines.append(f"{{{{ understudy.{call}fixture='rows_{number}_{place}') }}}}")
            else:
                opening = f"{{% call understudy.{call.removesuffix(', ')}) %}}"
                lines.append(f"{opening}\n{_table(rows, ' | ')}{{% endcall %}}")
        files[f"tests/case_{number}.sql"] = "\n".join([*lines, "{% endcall %}\n"])
    return files


def native_files(workload: Workload) -> Files:
    """Short tables as dicts, and long ones as the same CSV files that our tests read."""
    files = _models(workload)

    def table(rows: Rows) -> Files:
        if len(rows) <= _INLINE_ROWS:
            return {"rows": json.loads(json.dumps(rows))}
        name = f"rows_{len(files)}"
        files[f"tests/fixtures/{name}.csv"] = _table(rows, ",")
        return {"format": "csv", "fixture": name}

    for number, test in enumerate(workload.native_tests or workload.tests):
        given = [{"input": f"ref('{name}')"} | table(rows) for name, rows in test.given.items()]
        entry = {"name": f"case_{number}", "model": test.model, "given": given}
        entries = files.setdefault(f"models/{test.model}.yml", {"unit_tests": []})["unit_tests"]
        entries.append(entry | {"expect": table(test.expected)})
    return files


def sqlmesh_files(workload: Workload) -> Files:
    """SQLMesh runs its tests on an in-memory DuckDB."""
    gateway = {"local": {"connection": {"type": "duckdb"}}}
    config = {"gateways": gateway, "model_defaults": {"dialect": "duckdb"}}
    files: Files = {"config.yaml": config | {"disable_anonymized_analytics": True}}
    for name, sql in (workload.parents | workload.models).items():
        query = sql.replace("{{ ref('", "shop.").replace("') }}", "")
        files[f"models/{name}.sql"] = f"MODEL (name shop.{name}, kind VIEW);\n{query}"
    for number, test in enumerate(workload.native_tests or workload.tests):
        inputs = {f"shop.{name}": rows for name, rows in test.given.items()}
        entry = {
            "model": f"shop.{test.model}",
            "inputs": inputs,
            "outputs": {"query": test.expected},
        }
        tests = files.setdefault(f"tests/test_{test.model}.yaml", {})
        tests[f"case_{number}"] = json.loads(json.dumps(entry))
    return files
