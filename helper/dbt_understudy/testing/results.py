"""What became of a test."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

type Status = Literal["pass", "warn", "fail", "error"]

#: What the engine's `run_case` returns for one case.
type Verdict = Mapping[str, Any]


@dataclass(frozen=True)
class TestResult:
    unique_id: str
    name: str
    path: str
    status: Status
    report: str
    seconds: float
    verdicts: tuple[Verdict, ...] = ()

    @property
    def is_red(self) -> bool:
        return self.status in ("fail", "error")
