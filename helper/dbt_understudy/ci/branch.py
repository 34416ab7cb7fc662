"""A branch, and the schemas that are its alone."""

import hashlib
import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Self

import jinja2

from dbt_understudy import git
from dbt_understudy.bundle import PACKAGE_DIR
from dbt_understudy.errors import UnderstudyError

#: The variable that the macro `branch_schema` reads.
VARIABLE = "UNDERSTUDY_BRANCH"

_VARIABLES = (
    VARIABLE,
    "CIRCLE_BRANCH",
    "GITHUB_HEAD_REF",
    "GITHUB_REF_NAME",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
    "CI_COMMIT_REF_NAME",
)


@dataclass(frozen=True)
class Branch:
    name: str

    @classmethod
    def find(cls, given: str | None, project_dir: Path) -> Self:
        name = given if given is not None else next(filter(None, map(os.getenv, _VARIABLES)), None)
        if name is None:
            name = git.ask(project_dir, "branch", "--show-current")
        if not name or not name.strip():
            raise UnderstudyError(
                "The branch is unknown: neither git nor a CI service names one. Pass --branch NAME."
            )
        return cls(name.strip())

    def schema(self, target_schema: str) -> str:
        """The name by the package's macro. One that is already the branch's is only made to fit."""
        context = {
            "target": SimpleNamespace(schema=target_schema),
            "modules": SimpleNamespace(re=re),
            "local_md5": lambda text: hashlib.md5(text.encode(), usedforsecurity=False).hexdigest(),
        }
        return str(vars(_macro_file().make_module(context))["branch_schema"](branch=self.name))

    @property
    def prefix(self) -> str:
        return self.schema("")

    def owns(self, schema: str) -> bool:
        return schema.lower().startswith(self.prefix)


def lies_under(schema: str, target_schema: str) -> bool:
    """Whether it is the target's schema or a custom one below it, even if cut to fit."""
    kept = f"{target_schema}_".lower().encode()[:51]
    return f"{schema}_".lower().encode().startswith(kept)


@cache
def _macro_file() -> jinja2.Template:
    return jinja2.Environment().from_string(
        (PACKAGE_DIR / "macros/branch_schema.sql").read_text(encoding="utf-8")
    )
