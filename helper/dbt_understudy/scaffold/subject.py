"""A model to scaffold: its inputs, its rendered SQL, and what analysis makes of that."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time

import networkx

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.production import relation_of
from dbt_understudy.scaffold.analysis.query import Query, Unreadable, check_tables, read_query
from dbt_understudy.scaffold.analysis.usage import Usage, declared_links, guessed_usage, usage_of
from dbt_understudy.scaffold.inputs import (
    TEMPORAL,
    Field,
    Input,
    NoTest,
    Settings,
    label_of,
    names_node,
)
from dbt_understudy.scaffold.masking.policy import is_named, sounds_personal
from dbt_understudy.scaffold.warehouse import QueryFailed, Warehouse

_SQL_CLOCK = re.compile(
    r"(?i)\b(current_(date|time|timestamp|datetime)|localtime(stamp)?|sysdate)\b"
    r"|\b(now|today|getdate|get_current_timestamp|(transaction|statement|clock)_timestamp)\s*\("
    r"|\bage\s*\([^,()]*\)"
)
_JINJA_CLOCK = re.compile(r"run_started_at|\b(datetime|date)\.(now|utcnow|today)\(")
#: The clock of a model whose inputs hold no date.
_SOME_DAY = date(2024, 1, 1)


@dataclass
class Subject:
    node: Node
    inputs: list[Input]
    usage: Usage
    #: None where the SQL cannot be analysed.
    query: Query | None
    now: datetime | None
    #: The lower-case words that an incremental run adds to its SQL; None if it has no such run.
    incremental_words: set[str] | None
    notes: list[str] = field(default_factory=list)


def read_subject(warehouse: Warehouse, node: Node, settings: Settings) -> Subject:
    session, dialect = warehouse.session, warehouse.dialect
    models, mocked = boundary(session, node, settings)
    for each in models:
        if getattr(each, "language", "sql") != "sql":
            raise NoTest(f"{label_of(each)} is a Python model; test it under the unit-test target")
    inputs = [warehouse.input(each) for each in mocked]
    relations = {relation_of(session, each): each for each in models}
    known = [*relations, *(each.relation for each in inputs)]

    def rendered(model: Node, now: datetime | None, *, incremental: bool = False) -> str:
        try:
            statements = warehouse.render(model, now, incremental=incremental)
        except QueryFailed as error:
            raise QueryFailed(
                f"{label_of(model)} does not render on the target '{session.config.target_name}'"
                f" ({error}). `dbt compile` there shows the whole error."
            ) from None
        # A table that the code spells out in full is not mocked, even if a ref gives the same name.
        spelt = model.raw_code.replace('"', "").replace("`", "").lower()
        reachable = [each for each in known if re.sub('["`]', "", each).lower() not in spelt]
        for statement in statements:
            check_tables(statement, reachable, dialect)
        return statements[0]

    notes, incremental_sql = [], None
    sql = {relation: rendered(each, None) for relation, each in relations.items()}
    if node.config.materialized == "incremental":
        try:
            incremental_sql = rendered(node, None, incremental=True)
        except (NoTest, QueryFailed) as error:
            notes.append(f"No second run: {error}")
    text = "\n".join([*sql.values(), incremental_sql or ""])

    now = None
    in_jinja = any(_JINJA_CLOCK.search(code) for each in models for code in _code(session, each))
    in_config = (
        node.resource_type == "snapshot" or node.config.get("incremental_strategy") == "microbatch"
    )
    if in_jinja or in_config or _SQL_CLOCK.search(text):
        now = datetime.combine(_last_day(warehouse, inputs, text, settings), time(23, 59, 59))
        if in_jinja:
            sql = {relation: rendered(each, now) for relation, each in relations.items()}

    query = None
    try:
        query = read_query(sql, inputs, dialect, now)
        usage = usage_of(query)
    except Unreadable as reason:
        usage = guessed_usage(text, inputs)
        notes.append(f"Sampled by keys alone: {reason}.")
    usage.links += declared_links(warehouse.facts, inputs)

    # What only a second run or a microbatch filter reads, the first run's SQL does not show.
    later = _extra_words(incremental_sql or "", sql[relation_of(session, node)])
    for each in inputs:
        wanted = later | {str(each.node.config.get("event_time")).lower()} if in_config else later
        usage.reads[each] = [
            name for name in each.columns
            if name in usage.reads[each] or name.lower() in wanted or settings.fixture_target
        ]  # fmt: skip
    return Subject(node, inputs, usage, query, now, later if incremental_sql else None, notes)


def _extra_words(text: str, base: str) -> set[str]:
    """The lower-case words that `text` has more often than `base`."""
    return set(
        Counter(re.findall(r"\w+", text.lower())) - Counter(re.findall(r"\w+", base.lower()))
    )


def boundary(session: Session, node: Node, settings: Settings) -> tuple[list[Node], list[Node]]:
    """The models that the test runs, parents first, and the nodes that it mocks."""
    models: dict[str, Node] = {}
    mocked: dict[str, Node] = {}
    below: set[str] = set()
    for unique_id in networkx.ancestors(session.dag, node.unique_id) if settings.through else ():
        if any(names_node(name, session.node(unique_id)) for name in settings.through):
            below |= networkx.descendants(session.dag, unique_id)

    def visit(model: Node) -> None:
        for parent in map(session.node, model.depends_on.nodes):
            if parent.unique_id in models or parent.resource_type == "function":
                continue
            # An ephemeral model has no table to sample, so it runs too.
            if parent.resource_type == "model" and (
                parent.is_ephemeral_model or parent.unique_id in below or settings.fixture_target
            ):
                visit(parent)
            else:
                mocked[parent.unique_id] = parent
        models[model.unique_id] = model

    visit(node)
    return list(models.values()), sorted(mocked.values(), key=label_of)


def _code(session: Session, node: Node) -> list[str]:
    """The node's own code, and that of every macro that it reaches."""
    macros = list(node.depends_on.macros)
    for unique_id in macros:
        macro = session.manifest.macros[unique_id]
        macros += [each for each in macro.depends_on.macros if each not in macros]
    return [node.raw_code, *(session.manifest.macros[each].macro_sql for each in macros)]


def _last_day(warehouse: Warehouse, inputs: list[Input], sql: str, settings: Settings) -> date:
    """The data's own today: its latest day that has come. So the same data gives the same clock."""
    days, facts = [], warehouse.facts
    for each in inputs:
        dates = [
            column for name, column in each.columns.items()
            if column.kind in TEMPORAL and not is_named(Field(each, name), settings.mask)
            and not (sounds_personal(column.name) or column.name.lower() in facts.personal)
        ]  # fmt: skip
        named = [column for column in dates if column.name.lower() in sql.lower()]
        latest = [
            f"cast(max(case when {day} <= current_date then {day} end) as {warehouse.text_type})"
            for day in (f"cast({column.sql} as date)" for column in named or dates)
        ]
        if latest:
            values = ", ".join(f"{value} as day_{n}" for n, value in enumerate(latest))
            for row in warehouse.rows(f"select {values} from {each.relation}"):
                days += [
                    date.fromisoformat(day) for day in row if re.fullmatch(r"[\d-]{10}", day or "")
                ]
    return max(days, default=_SOME_DAY)
