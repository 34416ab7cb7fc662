"""`understudy scaffold`."""

from typing import Any

import click

from dbt_understudy.cli.shared import DbtCommand, colors_option, dbt_options, progress
from dbt_understudy.options import DbtOptions


def _conditions(
    ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> tuple[tuple[str, str], ...]:
    found = []
    for text in given:
        name, _, condition = text.partition(":")
        if not condition.strip() or condition.startswith(":") or len(name.split()) != 1:
            raise click.BadParameter("write INPUT: CONDITION, as in 'stg_orders: order_id = 7'.")
        found.append((name.strip(), condition.strip()))
    return tuple(found)


def _names(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for text in given for name in text.split(",") if name.strip())


@click.command("scaffold", cls=DbtCommand)
@dbt_options(without=("defer",))
@click.option(
    "--from",
    "source_target",
    metavar="TARGET",
    help="The target to sample. It is only read. [default: --target]",
)
@click.option(
    "--rows",
    type=click.IntRange(1, 1000),
    default=20,
    show_default=True,
    help="The most rows for one input.",
)
@click.option(
    "--where",
    multiple=True,
    callback=_conditions,
    metavar="'INPUT: CONDITION'",
    help="Rows that the sample must hold.",
)
@click.option(
    "--through",
    multiple=True,
    callback=_names,
    metavar="NODE",
    help="Mock this ancestor, and run the models below it.",
)
@click.option(
    "--keep",
    multiple=True,
    callback=_names,
    metavar="[INPUT.]COLUMN",
    help="Write this column's real values.",
)
@click.option(
    "--mask",
    multiple=True,
    callback=_names,
    metavar="[INPUT.]COLUMN",
    help="Treat this column as personal.",
)
@click.option("--force", is_flag=True, help="Replace existing tests and their fixtures.")
@click.option("--dry-run", is_flag=True, help="Print the queries; fetch and write nothing.")
@click.option(
    "--fixture-target",
    is_flag=True,
    help="Write source fixtures for the unit-test target, and no tests.",
)
@click.option("--verbose", is_flag=True, help="List every branch, reached or missed.")
@colors_option
def command(options: DbtOptions, use_colors: bool, verbose: bool, **given: Any) -> None:
    """Write unit tests from a small, masked sample of production."""
    from dbt_understudy.scaffold.inputs import Settings
    from dbt_understudy.scaffold.outcome import Status, describe, totals
    from dbt_understudy.scaffold.run import scaffold

    settings = Settings(**given)
    if not (options.select or options.selector):
        raise click.UsageError("Name the models with --select; --select '*' takes them all.")
    if settings.fixture_target and settings.through:
        raise click.UsageError("--fixture-target always samples the sources: drop --through.")
    outcomes = []
    for outcome in scaffold(options, settings, click.echo, progress):
        outcomes.append(outcome)
        click.echo(describe(outcome, verbose=verbose), color=use_colors, err=settings.dry_run)
    if not settings.dry_run:
        click.echo(f"\n{totals(outcomes)}")
    if any(outcome.status is Status.FAILED for outcome in outcomes):
        raise click.exceptions.Exit(2)
