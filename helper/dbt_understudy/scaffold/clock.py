"""Whether a model reads the clock, and the time at which its test freezes it."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.scaffold.inputs import TEMPORAL, Field, Input, Settings
from dbt_understudy.scaffold.masking.policy import is_marked, sounds_personal, words_in
from dbt_understudy.scaffold.warehouse import Warehouse

SQL_CLOCK = re.compile(
    r"(?i)\b(current_(date|time|timestamp|datetime)|localtime(stamp)?|sysdate)\b"
    r"|\b(now|today|getdate|get_current_timestamp|(transaction|statement|clock)_timestamp)\s*\("
    r"|\bage\s*\([^,()]*\)"
)
_JINJA_CLOCK = re.compile(r"run_started_at|\b(datetime|date)\.(now|utcnow|today)\(")
_DATE_WORDS = {"at", "on", "date", "day", "time", "timestamp", "ts"}
#: For a model whose inputs hold no date.
_SOME_DAY = date(2024, 1, 1)


def reads_clock(node: Node, sql: str) -> bool:
    return (
        node.resource_type == "snapshot"
        or node.config.get("incremental_strategy") == "microbatch"
        or bool(SQL_CLOCK.search(sql))
    )


def jinja_reads_clock(session: Session, nodes: list[Node]) -> bool:
    """In the nodes' own code, or in any macro that they reach."""
    macros = [each for node in nodes for each in node.depends_on.macros]
    for unique_id in macros:
        reached = session.manifest.macros[unique_id].depends_on.macros
        macros += [each for each in reached if each not in macros]
    code = [node.raw_code for node in nodes]
    code += [session.manifest.macros[each].macro_sql for each in macros]
    return any(map(_JINJA_CLOCK.search, code))


def clock_for(warehouse: Warehouse, inputs: list[Input], sql: str, settings: Settings) -> datetime:
    """The day after the data's last, leaving aside days still to come: same data, same clock."""
    days, text = [], warehouse.text_type
    for each in inputs:
        dates = [
            column
            for name, column in each.columns.items()
            if column.kind in TEMPORAL
            or (column.kind == "text" and _DATE_WORDS.intersection(words_in(name)[-1:]))
            if not (
                sounds_personal(name) or is_marked(Field(each, name), warehouse.facts, settings)
            )
        ]
        latest: list[str] = []
        for column in [c for c in dates if c.name.lower() in sql.lower()] or dates:
            day, today = f"cast({column.sql} as date)", "current_date"
            if column.kind == "text":
                day, today = f"substr({column.sql}, 1, 10)", f"cast(current_date as {text})"
            newest = f"max(case when {day} <= {today} then {day} end)"
            latest.append(f"cast({newest} as {text}) as day_{len(latest)}")
        for row in (
            warehouse.rows(f"select {', '.join(latest)} from {each.relation}") if latest else ()
        ):
            for found in row:
                with suppress(ValueError):
                    days.append(date.fromisoformat(found or "") + timedelta(days=1))
    return datetime.combine(max(days, default=_SOME_DAY), time(12))
