"""`understudy test`"""

import sys
from contextlib import suppress
from pathlib import Path

import click

from dbt_understudy.cli.shared import DbtCommand, colors_option, dbt_options
from dbt_understudy.options import DbtOptions


@click.command("test", cls=DbtCommand)
@dbt_options()
@click.option("--watch", is_flag=True, help="Rerun the tests that each saved file affects.")
@click.option("--update", is_flag=True, help="Rewrite the expected fixtures of failing tests.")
@click.option("--coverage", is_flag=True, help="List what the tests leave unchecked.")
@click.option(
    "--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML to this file."
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as one JSON object.")
@colors_option
def command(
    options: DbtOptions,
    watch: bool,
    update: bool,
    coverage: bool,
    junit: Path | None,
    as_json: bool,
    use_colors: bool,
) -> None:
    """Run the project's unit tests, ours and dbt's own, in one process."""
    if watch and update:
        raise click.UsageError("--update would accept every save's rows: use it without --watch.")
    from dbt_understudy.testing.command import Output, keep_watching, run_once

    output = Output(use_colors, as_json, junit, coverage)
    if watch:
        with suppress(KeyboardInterrupt):
            keep_watching(options, output)
    elif not run_once(options, output, update):
        sys.exit(1)
