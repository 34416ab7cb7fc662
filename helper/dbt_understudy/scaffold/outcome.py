"""What became of each model, and how the summary says it."""

import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

import click

from dbt_understudy.dbt_api import Node
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.scaffold.coverage import Coverage
from dbt_understudy.scaffold.inputs import NoTest, label_of

_LISTED = 8


class Status(StrEnum):
    WRITTEN = "written"
    EXISTS = "left as it is"
    NO_TEST = "no test"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Status
    #: The path of the test, or why there is none.
    detail: str
    rows: dict[str, int] = field(default_factory=dict)
    coverage: Coverage | None = None
    #: By input, the columns that hold production's values.
    real: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def guarded[T](node: Node, work: Callable[[], T]) -> T | Outcome:
    """One model's failure does not stop the rest."""
    try:
        return work()
    except NoTest as reason:
        return Outcome(label_of(node), Status.NO_TEST, f"{reason}.")
    except (UnderstudyError, OSError) as error:
        return Outcome(label_of(node), Status.FAILED, str(error))
    except Exception as error:
        # Its message could hold a value of production's.
        where = traceback.extract_tb(error.__traceback__)[-1]
        detail = f"{type(error).__name__} in {Path(where.filename).name}, line {where.lineno}"
        return Outcome(label_of(node), Status.FAILED, f"{detail}. That is a bug in understudy.")


_COLORS = {Status.WRITTEN: "green", Status.NO_TEST: "yellow", Status.FAILED: "red"}


def describe(outcome: Outcome, *, verbose: bool = False) -> str:
    status = click.style(outcome.status, fg=_COLORS.get(outcome.status))
    first, *more = outcome.detail.splitlines()
    lines = [
        f"{click.style(outcome.name, bold=True)}: {status}: {first}",
        *(f"  {m}" for m in more),
    ]
    if outcome.rows:
        lines.append("  rows      " + ", ".join(f"{name} {n}" for name, n in outcome.rows.items()))
    if coverage := outcome.coverage:
        total = len(coverage.reached) + len(coverage.missed)
        lines.append(
            f"  branches  {len(coverage.reached)} of {total} reached"
            if total
            else "  branches  none"
        )
        if verbose:
            lines += [f"    reached {name}" for name in dict.fromkeys(coverage.reached)]
        missed = list(dict.fromkeys(coverage.missed))
        shown = missed if verbose else missed[:_LISTED]
        lines += [f"    missed  {name} ({cause})" for name, cause in shown]
        if len(shown) < len(missed):
            lines.append(f"    and {len(missed) - len(shown)} more, which --verbose lists")
    if outcome.status is Status.WRITTEN:
        lines.append(f"  real      {real_columns(outcome.real)}")
    return "\n".join([*lines, *(f"  note      {note}" for note in outcome.notes)])


def real_columns(real: dict[str, list[str]]) -> str:
    listed = [f"{name}: {', '.join(columns)}" for name, columns in real.items() if columns]
    return "; ".join(listed) or "no column"


def totals(outcomes: list[Outcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    return ", ".join(f"{counts[status]} {status}" for status in Status if counts[status]) + "."
