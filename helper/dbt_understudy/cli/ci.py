"""`understudy ci`"""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from dbt_understudy.cli.diff import precision_option, samples_option
from dbt_understudy.cli.shared import DbtCommand, colors_option, dbt_options, progress
from dbt_understudy.options import DbtOptions


def _shard(_ctx: click.Context, _param: click.Parameter, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"'{text}' is not I/N with I from 1 to N, such as 2/4.")
    return int(found[1]), int(found[2])


@click.command("ci", cls=DbtCommand)
@dbt_options(without=("defer",))
@click.option(
    "--base", metavar="REF", help="The git ref that production runs.  [default: the main branch]"
)
@click.option("--prod-target", default="prod", show_default=True, help="Production's target.")
@click.option("--branch", help="The branch.  [default: from the CI service, or git]")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the reports.  [default: target/ci]",
)
@click.option(
    "--shard", default="1/1", metavar="I/N", callback=_shard, help="Split the unit tests."
)
@click.option("--diff/--no-diff", default=True, help="Compare what was built with production.")
@click.option("--fail-on-diff", is_flag=True, help="Fail where the data differs.")
@precision_option
@samples_option
@click.option("--cleanup", is_flag=True, help="Only drop the branch's schemas.")
@click.option("--dry-run", is_flag=True, help="Show what would be built or dropped.")
@colors_option
def command(
    options: DbtOptions,
    *,
    base: str | None,
    prod_target: str,
    branch: str | None,
    output: Path | None,
    cleanup: bool,
    use_colors: bool,
    **settings: Any,
) -> None:
    """Test a branch in schemas of its own.

    Runs all unit tests, builds what changed, runs its data tests, and compares it with production.
    --select replaces the selection, which is state:modified+.
    """
    from dbt_understudy.ci.base import parse_base
    from dbt_understudy.ci.branch import Branch
    from dbt_understudy.ci.request import Request, find_project

    if base and options.state:
        raise click.UsageError("Give --base or --state (or DBT_STATE), not both.")
    if settings["fail_on_diff"] and not settings["diff"]:
        raise click.UsageError("Give --fail-on-diff or --no-diff, not both.")
    root = find_project(options.project_dir)
    output = output or root / (options.target_path or "target") / "ci"
    request = Request(options, Branch.find(branch, root), output, colors=use_colors, **settings)
    progress("Parsing the project")
    if cleanup:
        from dbt_understudy.ci.run import clean_up

        clean_up(request)
        return

    if not request.dry_run:
        output.mkdir(parents=True, exist_ok=True)
        for name in ("summary.md", "junit.xml", "diff.html"):
            (output / name).unlink(missing_ok=True)
    with ExitStack() as stack:
        state = options.state or stack.enter_context(parse_base(root, base, prod_target, options))
        # dbt takes seconds to import, during which the base is already being parsed.
        from dbt_understudy.ci.run import run

        status = run(request, state)
    raise click.exceptions.Exit(status)
