"""The helper of dbt-understudy: scaffolds and runs unit tests, diffs tables, and drives CI."""
