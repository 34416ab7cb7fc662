"""The `understudy` command. Each subcommand is a module here, imported only when it is used."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Any, override

import click

from dbt_understudy.errors import UnderstudyError

COMMANDS = ("init", "scaffold", "test", "import-dbtmock", "diff", "ci")


class CouldNotRun(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    @override
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UnderstudyError, OSError) as error:
            raise CouldNotRun(str(error)) from error
        except KeyboardInterrupt as interrupt:
            raise CouldNotRun("Interrupted.") from interrupt


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dbt-understudy")
def main() -> None:
    """Unit tests, data diffs and CI for dbt projects.

    Exit status: 0 all is well, 1 a test failed or data differs, 2 it could not run.
    """


def run() -> None:
    """`main`, in a process that is ours alone and so may be tuned."""
    # dbt makes millions of small, lasting objects, which the collector would scan many times.
    gc.set_threshold(200_000)
    # A thread whose statement has returned should not wait long behind one that renders.
    sys.setswitchinterval(0.0005)
    atexit.register(gc.freeze)
    main()
