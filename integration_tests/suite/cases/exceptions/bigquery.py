from cases.exceptions import Unsupported

EXCEPTIONS = [
    Unsupported(
        "b1_own_strategy|b13_strategy_writes",
        "The adapter has no custom incremental strategies.",
        "Invalid incremental strategy",
    ),
]
