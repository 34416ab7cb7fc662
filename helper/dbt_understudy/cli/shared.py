"""The options that every command takes as dbt does."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, override

import click

from dbt_understudy.options import DbtOptions

type Callback = Callable[..., None]

_FOLDER = click.Path(file_okay=False, path_type=Path)
_SELECTION_FLAGS = frozenset({"-s", "--select", "--exclude"})


def _option(*names: str, variable: str | None = None, **settings: Any) -> Callable[[Any], Any]:
    envvar = [f"DBT_ENGINE_{variable}", f"DBT_{variable}"] if variable else None
    return click.option(*names, envvar=envvar, **settings)


_OPTIONS = {
    "select": _option("-s", "--select", multiple=True, help="Nodes, in dbt's selection syntax."),
    "exclude": _option("--exclude", multiple=True, help="Nodes to leave out."),
    "selector": _option("--selector", help="A selector of selectors.yml."),
    "project_dir": _option(
        "--project-dir", variable="PROJECT_DIR", type=_FOLDER, help="Folder of dbt_project.yml."
    ),
    "profiles_dir": _option(
        "--profiles-dir", variable="PROFILES_DIR", type=_FOLDER, help="Folder of profiles.yml."
    ),
    "profile": _option("--profile", variable="PROFILE", help="The profile to use."),
    "target": _option("-t", "--target", variable="TARGET", help="The profile's target to use."),
    "target_path": _option(
        "--target-path", variable="TARGET_PATH", type=_FOLDER, help="Folder of dbt's artifacts."
    ),
    "vars": _option("--vars", help="Project variables, as YAML."),
    "threads": _option("--threads", type=click.IntRange(min=1), help="How many at once."),
    "state": _option(
        "--state", variable="STATE", type=click.Path(path_type=Path), help="Another manifest."
    ),
    "defer": _option(
        "--defer/--no-defer", variable="DEFER", default=None, help="Defer to --state."
    ),
}


def dbt_options(*, without: tuple[str, ...] = ()) -> Callable[[Callback], Callback]:
    """Add dbt's options to a command, which receives them as its first argument."""
    names = [name for name in _OPTIONS if name not in without]

    def decorate(callback: Callback) -> Callback:
        @functools.wraps(callback)
        def collect(**given: Any) -> None:
            callback(DbtOptions(**{name: given.pop(name) for name in names}), **given)

        for name in reversed(names):
            _OPTIONS[name](collect)
        return collect

    return decorate


class DbtCommand(click.Command):
    """A command whose `--select a b` takes several words, as dbt's does."""

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        flag = None
        for arg in args:
            if arg.startswith("-"):
                flag = arg if arg in _SELECTION_FLAGS else None
            elif flag and spread[-1] != flag:
                spread.append(flag)
            spread.append(arg)
        return super().parse_args(ctx, spread)


#: `--no-use-colors`. Unset, colour follows whether stdout is a terminal.
colors_option = _option(
    "--use-colors/--no-use-colors",
    variable="USE_COLORS",
    default=lambda: sys.stdout.isatty(),
    help="Colour the output.",
)


def progress(message: str) -> None:
    """Say what is under way, on a terminal only."""
    if sys.stderr.isatty():
        click.secho(message, err=True, dim=True)
