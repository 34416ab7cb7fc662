"""What a run found, step by step."""

from dataclasses import dataclass, field

from dbt_understudy.diff.results import ModelDiff, exit_status
from dbt_understudy.testing.results import TestResult

UNIT_TESTS, BUILD, DATA_TESTS = "Unit tests", "Build", "Data tests"


@dataclass
class Report:
    branch: str
    fail_on_diff: bool
    #: The results of each step that has begun.
    steps: dict[str, list[TestResult]] = field(default_factory=dict)
    diffs: list[ModelDiff] = field(default_factory=list)
    #: With `--samples`, each model's table of rows.
    samples: dict[str, str] | None = None
    #: Sentences for the reader, in which backticks set off names.
    notes: list[str] = field(default_factory=list)
    #: Whether the run came to its end, even an early one.
    finished: bool = False

    def failures(self, step: str) -> list[TestResult]:
        return [it for it in self.steps.get(step, []) if it.is_red]

    @property
    def exit_status(self) -> int:
        differences = exit_status(self.diffs)
        if not self.finished or differences == 2:
            return 2
        return int(any(map(self.failures, self.steps)) or bool(self.fail_on_diff and differences))

    @property
    def verdict(self) -> str:
        return ("passed", "failed", "could not finish")[self.exit_status]
