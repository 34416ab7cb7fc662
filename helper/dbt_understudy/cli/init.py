"""`understudy init`."""

import textwrap

import click

from dbt_understudy.cli.shared import DbtCommand, dbt_options
from dbt_understudy.options import DbtOptions

_UNUSED = (
    "select",
    "exclude",
    "selector",
    "profile",
    "target",
    "target_path",
    "vars",
    "threads",
    "state",
    "defer",
)


@click.command("init", cls=DbtCommand)
@dbt_options(without=_UNUSED)
@click.option(
    "--git", metavar="URL", help="Install from this repository, not the helper's own copy."
)
@click.option("--revision", help="The tag or commit of --git.")
@click.option("--shim", is_flag=True, help="Also write what the unit-test target and dbt v2 need.")
@click.option(
    "--ci",
    type=click.Choice(["circleci", "github", "gitlab"]),
    help="Also write a pipeline for this service.",
)
def command(
    options: DbtOptions, git: str | None, revision: str | None, shim: bool, ci: str | None
) -> None:
    """Add the package and its settings to a dbt project. It is safe to run again."""
    from dbt_understudy.ci.pipelines import write_pipeline
    from dbt_understudy.init.setup import init

    if revision and not git:
        raise click.UsageError("--revision needs --git.")
    changes = init(options.project_dir, git, revision, shim=shim)
    for file in changes.files:
        click.echo(f"Wrote {file}")
    pipeline = write_pipeline(ci, changes.root) if ci else []
    for path in pipeline:
        click.echo(f"Wrote {path.resolve().relative_to(changes.root, walk_up=True).as_posix()}")
    if not changes.files and not pipeline:
        click.echo("The project is already set up.")
    if changes.profile:
        click.echo(
            f"\nAdd this target to profiles.yml:\n\n{textwrap.indent(changes.profile, '  ')}"
        )
    if changes.files:
        click.echo(
            "\nNext:\n"
            "  dbt deps\n"
            "  understudy scaffold --select '*' --from prod\n"
            "  dbt test --select tag:unit_testing"
        )
