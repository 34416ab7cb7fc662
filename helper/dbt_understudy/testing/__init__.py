"""`understudy test`: unit tests in one process, through the same macros as `dbt test`."""
