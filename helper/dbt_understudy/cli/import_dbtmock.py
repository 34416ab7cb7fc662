"""`understudy import-dbtmock`"""

from pathlib import Path

import click

from dbt_understudy.cli.shared import DbtCommand, dbt_options
from dbt_understudy.options import DbtOptions

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command("import-dbtmock", cls=DbtCommand)
@click.option("--tests", type=_FOLDER, required=True, help="The folder of dbtmock's JSON files.")
@click.option("--output", type=_FOLDER, help="Where the tests go. [default: tests/unit]")
@dbt_options(without=("select", "exclude", "selector", "threads", "state", "defer"))
def command(options: DbtOptions, tests: Path, output: Path | None) -> None:
    """Turn dbtmock's definitions into tests and fixtures. Paths are relative to the project."""
    from dbt_understudy.dbt_api import open_session
    from dbt_understudy.dbtmock import import_suite

    with open_session(options) as session:
        for path in import_suite(session, tests, output):
            click.echo(f"Wrote {path.relative_to(session.root, walk_up=True)}")
