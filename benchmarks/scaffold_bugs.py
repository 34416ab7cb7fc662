"""How many planted bugs do scaffolded tests catch, and how many do random rows?

With no argument it measures the example shop. An argument names another dbt project, which it
changes: one with the package installed, a built DuckDB target `prod`, and an empty default target.
"""

import csv
import json
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import sqlglot

from benchmarks.scaffold_mutants import mutants
from benchmarks.timing import markdown_table, program, timed
from integration_tests.demo import copy_shop

DRAWS = 20


@dataclass
class Bug:
    kind: str
    name: str
    sql: str
    caught_at_random: float


def dbt(root: Path, *args: str, exit_code: int = 0) -> None:
    timed([program("dbt"), *args, "--quiet"], root, exit_code)


def rows(database: duckdb.DuckDBPyConnection, sql: str) -> Counter[str] | None:
    """None if the SQL does not run. Numbers count by value, as in a verdict."""
    try:
        found = database.execute(sql).fetchall()
    except duckdb.Error:
        return None
    return Counter(
        repr([f"{float(v):.12g}" if isinstance(v, int | float | Decimal) else v for v in row])
        for row in found
    )


def plant(
    root: Path, model: dict[str, Any], nodes: dict[str, Any], database: duckdb.DuckDBPyConnection
) -> list[Bug]:
    """Write each bug that changes the output as a model, with the first scaffolded case."""
    name = model["name"]
    test = (root / f"tests/unit/{name}.sql").read_text()
    case = test[test.index("{% call") : test.index("{% endcall %}")] + "{% endcall %}"
    case = re.sub(r"(unit_test\(.*), package='\w+'", r"\1", case)
    sql = model["compiled_code"]
    if now := re.search(r"now='([^']*)'", case):
        sql = re.sub(r"(?i)\bcurrent_date\b", f"cast('{now[1][:10]}' as date)", sql)
        sql = re.sub(
            r"(?i)\bnow\(\)|\bcurrent_timestamp\b", f"cast('{now[1]}' as timestamptz)", sql
        )

    inputs = {}
    for node in map(nodes.__getitem__, model["depends_on"]["nodes"]):
        names = [node[key] for key in ("source_name", "name") if key in node]
        arguments = ", ".join(map(repr, names))
        mock = re.search(rf"mock_\w+\({arguments},.*?fixture='(\w+)'", case)
        if mock:
            with next(root.glob(f"seeds/fixtures/*/{mock[1]}.csv")).open(newline="") as file:
                size = len(list(csv.reader(file))) - 1
            call = f"{{{{ {'source' if names[1:] else 'ref'}({arguments}) }}}}"
            inputs[node["relation_name"]] = call, size

    def on_sample(query: str, draw: int) -> Counter[str] | None:
        for place, relation in enumerate(inputs):
            query = query.replace(relation, f"sample_{draw}_{place}")
        return rows(database, query)

    for draw in range(DRAWS):
        for place, (relation, (_, size)) in enumerate(inputs.items()):
            database.execute(
                f"create or replace temp table sample_{draw}_{place} as"
                f" select * from {relation} as r order by hash(r, {draw}) limit {size}"
            )
    tree = sqlglot.parse_one(sql, read="duckdb")
    right, sampled = rows(database, sql), [on_sample(sql, draw) for draw in range(DRAWS)]

    bugs = []
    # The first has no bug: it must pass, so that a failure is the bug's doing.
    for number, (kind, mutant) in enumerate([("none", tree), *mutants(tree)]):
        text = mutant.sql("duckdb", comments=False)
        if number and rows(database, text) in (None, right):
            continue
        caught = sum(on_sample(text, draw) != sampled[draw] for draw in range(DRAWS))
        bugs.append(Bug(kind, f"{name}__{number}", text, caught / DRAWS))
        for relation, (call, _) in inputs.items():
            text = text.replace(relation, call) + f"\n-- {call}"
        (root / f"models/bugs/{bugs[-1].name}.sql").write_text(text)
        (root / f"tests/bugs/{bugs[-1].name}.sql").write_text(
            case.replace(f"unit_test('{name}'", f"unit_test('{bugs[-1].name}'")
        )
    return bugs


def measure(root: Path) -> list[tuple[Bug, bool]]:
    timed([program("understudy"), "scaffold", "--select", "*", "--from", "prod", "--force"], root)
    dbt(root, "compile", "--target", "prod", "--full-refresh", "--select", "resource_type:model")
    manifest = json.loads((root / "target/manifest.json").read_text())
    nodes = manifest["nodes"] | manifest["sources"]
    models = [
        node
        for node in nodes.values()
        if node["resource_type"] == "model" and (root / f"tests/unit/{node['name']}.sql").exists()
    ]
    for folder in ("models/bugs", "tests/bugs"):
        (root / folder).mkdir(parents=True)
    with duckdb.connect(root / f"{models[0]['database']}.duckdb", read_only=True) as database:
        bugs = [bug for model in models for bug in plant(root, model, nodes, database)]

    dbt(root, "test", "--select", "path:tests/bugs", exit_code=1)
    results = json.loads((root / "target/run_results.json").read_text())["results"]
    status = {result["unique_id"].split(".")[2]: result["status"] for result in results}
    if broken := [bug.name for bug in bugs if bug.kind == "none" and status[bug.name] != "pass"]:
        raise RuntimeError(f"These fail without a bug: {broken}")
    return [(bug, status[bug.name] == "fail") for bug in bugs if bug.kind != "none"]


def report(results: list[tuple[Bug, bool]]) -> str:
    def line(label: str, part: list[tuple[Bug, bool]]) -> list[object]:
        caught = sum(is_caught for _, is_caught in part)
        at_random = sum(bug.caught_at_random for bug, _ in part)
        return [
            label,
            len(part),
            f"{caught} ({caught / len(part):.0%})",
            f"{at_random / len(part):.0%}",
        ]

    kinds = sorted({bug.kind for bug, _ in results})
    lines = [line(kind, [each for each in results if each[0].kind == kind]) for kind in kinds]
    header = ["Bug", "Change the output", "Caught by scaffolded tests", "By random rows"]
    missed = ", ".join(bug.name for bug, is_caught in results if not is_caught)
    table = markdown_table(header, [*lines, line("**all**", results)])
    return f"{table}\n\nMissed: {missed or 'none'}"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:]:
            root = Path(sys.argv[1]).resolve()
        else:
            root = copy_shop(Path(scratch), unit_tests=False)
            dbt(root, "deps")
            dbt(root, "seed", "--target", "prod")
            dbt(root, "run", "--target", "prod")
        print(report(measure(root)))


if __name__ == "__main__":
    main()
