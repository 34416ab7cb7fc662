"""Asks the macro engine what a model makes of its fixtures, and keeps what can be relied on."""

import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from dbt_understudy.dbt_api import Session
from dbt_understudy.dbt_api.production import new_invocation
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.scaffold.cases import Case, for_engine, snapshot_columns
from dbt_understudy.scaffold.inputs import Cell, NoTest, Table
from dbt_understudy.scaffold.loadable import loadable

#: Beside the first run, on reversed rows and then on shuffled ones.
_REORDERED_RUNS = 3
_FLOAT = re.compile(r"(?i)float\d*|double( precision)?|real")


def result_of(session: Session, case: Case, run: int = 0) -> Table:
    # The engine renders a model once for each set of overrides, and each run must render afresh.
    overrides = {"env_vars": {"UNDERSTUDY_RUN": str(run)}} if run else {}
    result = session.macro(
        "subject_rows", for_engine(case, session.config.project_name) | overrides
    )
    types = {column["name"]: column["type"] for column in result["columns"]}
    return loadable(Table(types, [list(row) for row in result["rows"]]), session.adapter.type())


def record(session: Session, case: Case) -> tuple[Case, Table]:
    """The case with its expectation, which it is known to meet, and the model's whole result."""
    result = result_of(session, case)
    if not result.rows:
        raise NoTest(
            "it gives no rows on the masked sample. Raise --rows, --keep a column that it filters"
            " on, or name rows that it keeps with --where"
        )
    if case.node.resource_type == "snapshot":
        # A hash of two other columns, which no reviewer can check.
        hashed = snapshot_columns(case.node)["dbt_scd_id"]
        result = result.only([name for name in result.types if name.lower() != hashed])
    new_invocation()
    runs = [result_of(session, _reordered(case, run), run + 1) for run in range(_REORDERED_RUNS)]
    steady = _steady_columns(result, runs)
    if not steady:
        raise NoTest("its rows differ from run to run, or with the order of its input")
    case = replace(case, expected=in_order(result.only(steady)))
    verdict = session.macro("run_case", for_engine(case, session.config.project_name))
    if not verdict["passed"]:
        raise UnderstudyError(f"it does not give the same rows again.\n{verdict['report']}")
    return case, result


def in_order(table: Table) -> Table:
    """Sorted from the left, numbers by value."""

    def key(cell: Cell) -> tuple[int, float, str]:
        with suppress(ValueError):
            if cell and cell[-1].isdigit():
                return 0, float(cell), cell
        return (2, 0, "") if cell is None else (1, 0, cell)

    return Table(table.types, sorted(table.rows, key=lambda row: [key(cell) for cell in row]))


def _reordered(case: Case, run: int) -> Case:
    def reorder(table: Table) -> Table:
        rows = random.Random(run).sample(table.rows, len(table.rows)) if run else table.rows[::-1]
        return Table(table.types, rows)

    return replace(case, mocks={each: reorder(table) for each, table in case.mocks.items()})


def _steady_columns(result: Table, runs: list[Table]) -> list[str]:
    """From the left, each column that agrees across the runs, row for row with those before it."""
    steady: list[str] = []
    for name in result.types:
        tried = [*steady, name]
        if all(
            name in run.types and _bag(run.only(tried)) == _bag(result.only(tried)) for run in runs
        ):
            steady = tried
    return steady


def _bag(table: Table) -> Counter[tuple[Cell, ...]]:
    """The order of a sum moves a float's last digits, which no verdict looks at."""
    floats = [bool(_FLOAT.fullmatch(name)) for name in table.types.values()]
    return Counter(
        tuple(
            f"{float(cell):.12g}" if cell and is_float else cell
            for cell, is_float in zip(row, floats, strict=True)
        )
        for row in table.rows
    )
