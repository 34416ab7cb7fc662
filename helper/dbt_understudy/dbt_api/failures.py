"""dbt's exceptions, as errors that say what is wrong without a traceback."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dbt_common.exceptions import DbtBaseException

from dbt_understudy.errors import UnderstudyError

# dbt appends the chain of macros that led to an error; the package's own are of no use to a user.
_MACRO_TRAIL = re.compile(r"\n\s*> (?:in|called by) macro .*")


def message_of(error: BaseException) -> str:
    return _MACRO_TRAIL.sub("", str(error)).strip()


@contextmanager
def as_understudy_error() -> Iterator[None]:
    try:
        yield
    except DbtBaseException as error:
        raise UnderstudyError(message_of(error)) from error


@contextmanager
def name_unreadable_files(config: Any) -> Iterator[None]:
    """dbt's parser stops at a file that is not UTF-8 without saying which one."""
    try:
        yield
    except UnicodeDecodeError as error:
        root = Path(config.project_root)
        culprits = [
            str(path.relative_to(root))
            for folder in {*config.all_source_paths, *config.test_paths}
            for path in sorted((root / folder).rglob("*.*"))
            if path.is_file() and error.object in path.read_bytes()
        ]
        raise UnderstudyError(
            f"{', '.join(culprits) or 'A file of the project'} is not UTF-8, so dbt cannot read it."
            " Save it as UTF-8 (in a spreadsheet: 'CSV UTF-8')."
        ) from error
