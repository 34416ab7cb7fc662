"""What dbt v2 cannot do."""

from cases.exceptions import Unsupported

REFUSED = "On dbt v2 a case cannot"

EXCEPTIONS = [
    Unsupported(
        r"a2[01]_(blank_lines|blank_row|padded|semicolons|tabs|pipes|trailing_commas|(padded_)?title|decimal_comma|grouped_by_points"
        r"|either_\w+|bare_comma|after_long_cell|nameless_column|empty|title_unknown_columns)(_expected)?"
        r"|b9_(wide|nan)_duckdb_(file|inline|red)",
        "A fixture goes through dbt's loader, which reads only plain comma-separated files.",
        "_file.csv",
    ),
    Unsupported("a12_unknown_macro", "dbt's own error does not name the macro.", "not callable"),
    Unsupported("b7_not_a_moment", "dbt's own error stands, as none can be caught.", "2024-02-30"),
    Unsupported(
        r"b1_(?!first_run|between|not_incremental|held_column|this_in)\w+|b3_(?!mocked)\w+|b13_(strategy_writes|database_error)",
        "A temporary table is lost between statements.",
        REFUSED,
    ),
    Unsupported(
        r"b4_(?!\w+_in_string)\w+|b7|b7_red|b8_(?!none)\w+|b11\w*|b12_(own_values|package\w*)|b13_(writes|drops)",
        "A macro that the model calls cannot be given another context.",
        REFUSED,
    ),
]
