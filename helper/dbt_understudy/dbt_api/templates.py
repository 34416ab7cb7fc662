"""Keeps compiled Jinja between runs. dbt compiles every test and model anew in each process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from dbt_common.clients.jinja import MacroFuzzEnvironment


@contextmanager
def keeping_compiled(folder: Path) -> Iterator[None]:
    """A template is filed under its own text, so no entry can be stale."""
    folder.mkdir(parents=True, exist_ok=True)
    store = jinja2.FileSystemBytecodeCache(str(folder))

    def compile_once(environment: jinja2.Environment, source: str, *args: Any) -> CodeType:
        bucket = store.get_bucket(environment, f"{type(environment)}{args}{source}", None, source)
        if bucket.code is None:
            bucket.code = jinja2.Environment.compile(environment, source, *args)
            store.set_bucket(bucket)
        return bucket.code

    MacroFuzzEnvironment.compile = compile_once  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        del MacroFuzzEnvironment.compile
