"""What Spark without Delta, or dbt-spark, cannot do. `docs/warehouses/spark.md` has the table."""

from cases.exceptions import Unsupported

EXCEPTIONS = [
    Unsupported(
        "b1_(wrong_key|update_columns(_red)?|predicates)|b13_database_error",
        "warehouse: merge needs Delta, Iceberg or Hudi",
        "only choose this strategy when file_format",
    ),
    Unsupported("b1_hook", "warehouse: a Parquet table has no delete", "does not support DELETE"),
    Unsupported(
        "b3_(timestamp(_red)?|check(_red)?|vanishes|yaml_renamed)",
        "warehouse: a snapshot's later run is a merge",
        "needs file_format='delta'",
    ),
    Unsupported(
        "b1_own_strategy|b13_strategy_writes",
        "adapter: dbt-spark has no custom strategies",
        "Invalid incremental strategy",
    ),
    Unsupported(
        "b1_microbatch(_red|_lookback)?",
        "adapter: microbatch needs partition_by, which b1_spark_microbatch has",
        "requires a `partition_by`",
    ),
    Unsupported("b11(_red)?", "adapter: dbt-spark does not run sql_header", "sql_header"),
]
