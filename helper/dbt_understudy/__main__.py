"""`python -m dbt_understudy` is the `understudy` command."""

from dbt_understudy.cli import run

run()
