"""`understudy diff`"""

from dataclasses import replace
from pathlib import Path

import click

from dbt_understudy.cli.shared import DbtCommand, colors_option, dbt_options, progress
from dbt_understudy.options import DbtOptions

_FOLDER = click.Path(file_okay=False, path_type=Path)
_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

precision_option = click.option(
    "--precision", type=click.IntRange(0, 20), help="Compare numbers to so many decimal places."
)
samples_option = click.option(
    "--samples", is_flag=True, help="Put sample rows in the files too, not counts only."
)


@click.command("diff", cls=DbtCommand)
@dbt_options(without=("defer",))
@click.option("-pd", "--prod-database", help="Production's database.")
@click.option("-ps", "--prod-schema", help="Production's schema.")
@click.option("-k", "--key", multiple=True, help="The columns that identify a row.")
@click.option("-w", "--where", help="An SQL condition on the rows of both tables.")
@click.option("-c", "--columns", multiple=True, help="Compare only these columns.")
@precision_option
@click.option(
    "-l",
    "--limit",
    type=click.IntRange(0, 1000),
    default=5,
    show_default=True,
    help="Sample rows of each sort: removed, added and changed.",
)
@click.option("--stats", is_flag=True, help="Counts only: fetch no sample rows.")
@click.option("--json", is_flag=True, help="Print one JSON object for each model.")
@click.option("--markdown", type=_FILE, help="Write a pull-request comment to this file.")
@click.option("--html", type=_FILE, help="Write a page with the lineage to this file.")
@samples_option
@colors_option
@click.option("--dbt-project-dir", type=_FOLDER, help="data-diff's name for --project-dir.")
@click.option("--dbt-profiles-dir", type=_FOLDER, help="data-diff's name for --profiles-dir.")
@click.option(
    "--dbt", "--no-tracking", is_flag=True, expose_value=False, help="data-diff's. No effect."
)
def command(
    options: DbtOptions,
    *,
    prod_database: str | None,
    prod_schema: str | None,
    key: tuple[str, ...],
    where: str | None,
    columns: tuple[str, ...],
    precision: int | None,
    limit: int,
    stats: bool,
    json: bool,
    markdown: Path | None,
    html: Path | None,
    samples: bool,
    use_colors: bool,
    dbt_project_dir: Path | None,
    dbt_profiles_dir: Path | None,
) -> None:
    """Show what a change does to the data.

    Compares the models that the last dbt command built, or those of --select, with production's.
    """
    from dbt_understudy.diff.compare import Differ, check_columns_exist
    from dbt_understudy.diff.models import open_models
    from dbt_understudy.diff.production import Production
    from dbt_understudy.diff.reports.files import write_files
    from dbt_understudy.diff.reports.json_lines import as_json
    from dbt_understudy.diff.reports.samples import samples_table
    from dbt_understudy.diff.reports.terminal import as_text
    from dbt_understudy.diff.reports.wording import counted, headline
    from dbt_understudy.diff.results import exit_status
    from dbt_understudy.diff.settings import Settings, names_in

    options = replace(
        options,
        project_dir=dbt_project_dir or options.project_dir,
        profiles_dir=dbt_profiles_dir or options.profiles_dir,
    )
    settings = Settings(
        names_in(key), where, names_in(columns), precision=precision, samples=0 if stats else limit
    )
    progress("Parsing the project")
    with open_models(options) as models:
        session = models.session
        if models.unbuilt:
            click.echo(f"Not built by the last run: {', '.join(models.unbuilt)}", err=True)
        differ = Differ(session, Production(models.state, prod_database, prod_schema), settings)
        progress(f"Comparing {counted(len(models.nodes), 'model')}")
        diffs = []
        for diff in differ.compare(models.nodes):
            diffs.append(diff)
            if json:
                click.echo(as_json(diff, with_rows=not stats))
            else:
                table = samples_table(session, diff, colors=use_colors)
                click.echo(as_text(diff, table), color=use_colors)
        check_columns_exist(settings.include, diffs)
        if not json:
            click.echo(headline(diffs))
        write_files(session, diffs, differ.causes, markdown=markdown, html=html, samples=samples)
    raise click.exceptions.Exit(exit_status(diffs))
