"""`understudy diff` against a hand-written join and key check, and against audit_helper.

AUDIT_HELPER_PATH and DBT_UTILS_PATH name checkouts of those packages; without them, that row is
left out. Arguments, if any, name the engines to measure.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.timing import markdown_table, program, side_by_side, timed
from dbt_understudy.dbt_api import open_session
from dbt_understudy.diff.compare import Differ
from dbt_understudy.diff.production import Production
from dbt_understudy.diff.settings import Settings
from dbt_understudy.options import DbtOptions
from harness import Project, warehouses

ROWS = {"duckdb": 5_000_000, "postgres": 1_000_000}

#: Eleven columns beside the key, of the row's number `i` and of `d`, which is 1 where it differs.
MIXED = (
    "cast(i % 1000 + d as integer)",
    "cast((i % 100000) / 100.0 + d as decimal(12, 2))",
    "cast(i as double precision) / 7 + d",
    "'status ' || (i % 5 + d)",
    "md5(cast(i as text))",
    "date '2020-01-01' + cast(i % 1500 as integer)",
    "timestamp '2020-01-01' + i * interval '1 second'",
    "i % 3 = 0",
    "case when i % 4 > 0 then i * 31 end",
    "'user' || i || '@example.com'",
    "cast(i % 977 as double precision) * 1.1",
)


@dataclass(frozen=True)
class Shape:
    name: str
    columns: int = 12
    #: The rows are the engine's number divided by this.
    fewer: int = 1
    key: tuple[str, ...] = ("id",)
    #: One row in so many differs.
    one_in: int = 500

    @property
    def values(self) -> list[str]:
        return [f"v{n}" for n in range(self.columns - len(self.key))]

    def select(self, rows: int, *, changed: bool) -> str:
        # Rows lie in no order of their key.
        key = ["i * 2654435761 % 4294967296"]
        if len(self.key) > 1:
            key = ["(i - i % 10) * 2654435761 % 4294967296", "'part ' || i % 10"]
        values = [MIXED[n % len(MIXED)] for n in range(len(self.values))]
        named = zip(key + values, [*self.key, *self.values], strict=True)
        differs = f"case when i % {self.one_in} = 0 then 1 else 0 end" if changed else "0"
        return (
            f"select {', '.join(f'{sql} as {name}' for sql, name in named)} from (select"
            f" cast(n as bigint) as i, {differs.replace('i %', 'n %')} as d"
            f" from generate_series(1, {rows // self.fewer}) g (n)) numbers"
        )

    def by_hand(self) -> list[str]:
        """A full outer join, filtered before it is aggregated, and a key check on each side."""
        first, key = self.key[0], ", ".join(self.key)
        tests = [f"a.{first} is null", f"b.{first} is null"]
        tests += [f"a.{it} is distinct from b.{it}" for it in self.values]
        counts = ", ".join(f"count(*) filter (where {test})" for test in tests)
        match = " and ".join(f"a.{it} = b.{it}" for it in self.key)
        return [
            f"select count(*), {counts} from prod.{self.name} a full outer join dev.{self.name} b"
            f" on {match} where {' or '.join(tests)}",
            *(
                f"select count(*) from (select 1 from {schema}.{self.name} group by {key}"
                " having count(*) > 1) repeated"
                for schema in ("prod", "dev")
            ),
        ]


SHAPES = {
    "12 columns, 0.2% differ": Shape("mixed"),
    "100 columns": Shape("wide", columns=100, fewer=5),
    "composite key": Shape("composite", key=("id", "part")),
    "every row differs": Shape("different", one_in=1),
}
SMALL = Shape("small", fewer=100, one_in=1)

AUDIT = """
{% macro audit() %}
  {% set old = api.Relation.create(target.database, 'prod', 'mixed') %}
  {% do run_query(audit_helper.compare_all_columns(old, ref('mixed'), 'id')).print_table() %}
{% endmacro %}
"""


def create(folder: Path, warehouse: Any) -> Any:
    shapes = [*SHAPES.values(), SMALL]
    files = {
        f"models/{it.name}.sql": f"{{{{ config(unique_key={list(it.key)}) }}}}" for it in shapes
    }
    project = Project(folder, warehouse, files | {"macros/audit.sql": AUDIT}, package=False)
    project.sql("create schema prod; create schema dev")
    for shape in shapes:
        for schema in ("prod", "dev"):
            select = shape.select(ROWS[warehouse.name], changed=schema == "dev")
            project.sql(f"create table {schema}.{shape.name} as {select}")
    if warehouse.name == "postgres":
        project.sql("vacuum analyze")
    return project


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def against_hand_written(project: Any, title: str, shape: Shape) -> list[str]:
    """Both run on one open connection, and under the same settings."""
    engine, options = project.warehouse.name, DbtOptions(project.root, project.root)
    rows = ROWS[engine] // shape.fewer
    with open_session(options) as session:
        node = session.node(f"model.shop.{shape.name}")

        def by_hand() -> None:
            found = [session.macro("diff_fetch", sql) for sql in shape.by_hand()]
            assert found[0][0][0] == rows // shape.one_in

        def ours() -> None:
            (diff,) = Differ(session, Production(schema="prod"), Settings()).compare([node])
            assert diff.rows.changed == rows // shape.one_in and diff.samples, diff

        sides = {"hand": lambda: seconds(by_hand), "own": lambda: seconds(ours)}
        hand, own = side_by_side(sides).values()
    return [engine, title, f"{rows:,}", f"{hand:.2f}", f"{own:.2f}", f"{own / hand:.2f}"]


def diff_command(model: str) -> list[str]:
    return [program("understudy"), "diff", "--select", model, "--prod-schema", "prod"]


def memory(project: Any) -> str:
    timed([program("dbt"), "parse"], project.root)
    rows = []
    for shape in (SMALL, SHAPES["every row differs"]):
        run = timed(diff_command(shape.name), project.root, exit_code=1)
        rows.append([f"{ROWS['postgres'] // shape.fewer:,}", round(run.peak_megabytes)])
    return markdown_table(["Rows on Postgres, all differing", "Peak memory (MB)"], rows)


def against_audit_helper(project: Any) -> str:
    if not all(map(os.getenv, ("AUDIT_HELPER_PATH", "DBT_UTILS_PATH"))):
        return "Left out audit_helper: AUDIT_HELPER_PATH or DBT_UTILS_PATH is not set."
    project.install("dbt_utils", Path(os.environ["DBT_UTILS_PATH"]))
    project.install("audit_helper", Path(os.environ["AUDIT_HELPER_PATH"]))
    audit = [program("dbt"), "run-operation", "audit"]
    # Each side finds the project already parsed, as it would after a dbt run.
    timed([program("dbt"), "parse"], project.root)
    sides = {
        "peer": lambda: timed(audit, project.root).seconds,
        "own": lambda: timed(diff_command("mixed"), project.root, exit_code=1).seconds,
    }
    peer, own = side_by_side(sides, rounds=1).values()
    header = ["`compare_all_columns` (s)", "`understudy diff` (s)", "Times as fast"]
    return markdown_table(header, [[f"{peer:.1f}", f"{own:.1f}", f"{peer / own:.1f}"]])


def main() -> None:
    os.environ |= {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    rows, tables = [], []
    for engine in sys.argv[1:] or ROWS:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            if engine == "postgres":
                port = stack.enter_context(warehouses.postgres_server())
                project = create(folder, warehouses.Postgres(port))
                tables += [memory(project)]
            else:
                project = create(folder, warehouses.DuckDB(folder))
            rows += [against_hand_written(project, *named) for named in SHAPES.items()]
            if engine == "postgres":
                tables += [against_audit_helper(project)]
    header = ["Engine", "Tables", "Rows", "By hand (s)", "`diff` (s)", "Ratio"]
    print(markdown_table(header, rows), *tables, sep="\n\n")


if __name__ == "__main__":
    main()
