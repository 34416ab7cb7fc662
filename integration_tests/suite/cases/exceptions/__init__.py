"""Where an engine cannot give a case its verdict. `docs/warehouses.md` lists the causes.

Each engine's module has `EXCEPTIONS`. Such a case still runs, and must be an error, never a pass.
"""

import re
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec


@dataclass(frozen=True)
class Unsupported:
    #: A regular expression for the names of the cases.
    cases: str
    cause: str
    #: A text that the error must hold.
    says: str = ""

    def check(self, case, outcome):
        assert outcome.status == "error", f"{case.name} is no longer an error: {outcome.text}"
        assert self.says in outcome.text


BEFORE_1_12 = [
    Unsupported(
        r"b7|b7_red|b8_(?!none)\w+|b12_own_values",
        "No macro can be replaced.",
        "needs dbt-core 1.12",
    )
]


def exception_for(engine, case):
    module = f"{__name__}.{engine}"
    exceptions = import_module(module).EXCEPTIONS if find_spec(module) else []
    exceptions = exceptions + (
        BEFORE_1_12 if version("dbt-core").startswith(("1.10", "1.11")) else []
    )
    return next((each for each in exceptions if re.fullmatch(each.cases, case.name)), None)
