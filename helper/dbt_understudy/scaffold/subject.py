"""A model to scaffold: its inputs, its rendered SQL, and what analysis makes of that."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from dbt_understudy.dbt_api import Node
from dbt_understudy.scaffold.analysis.query import Query, Unreadable, read_query
from dbt_understudy.scaffold.analysis.usage import Usage, declared_links, guessed_usage, usage_of
from dbt_understudy.scaffold.chain import Chain, render_chain
from dbt_understudy.scaffold.clock import clock_for, jinja_reads_clock, reads_clock
from dbt_understudy.scaffold.inputs import Input, NoTest, Settings, label_of
from dbt_understudy.scaffold.warehouse import QueryFailed, Warehouse


@dataclass(frozen=True)
class Subject:
    node: Node
    #: What its first run reads, and its second; None if it has no second run.
    first_inputs: list[Input]
    second_inputs: list[Input] | None
    usage: Usage
    #: None where the SQL cannot be analysed.
    query: Query | None
    now: datetime | None
    #: The lower-case words that an incremental run adds to its SQL.
    incremental_words: set[str]
    notes: list[str] = field(default_factory=list)

    @property
    def inputs(self) -> list[Input]:
        return list(self.usage.reads)


def read_subject(
    warehouse: Warehouse, node: Node, settings: Settings, now: datetime | None = None
) -> Subject:
    """Without `now`, a model that reads the clock gets the last day of its data."""
    notes = []
    first = render_chain(warehouse, node, settings, now)
    second: Chain | None = first if node.resource_type == "snapshot" else None
    if node.config.materialized == "incremental":
        try:
            second = render_chain(warehouse, node, settings, now, incremental=True)
        except (NoTest, QueryFailed) as error:
            notes.append(f"No second run: {error}")
    both = [first, second or first]
    inputs = sorted({e for chain in both for e in chain.inputs}, key=lambda e: label_of(e.node))
    text = "\n".join(chain.text for chain in both)
    asked = "\n".join(statement for chain in both for statement in chain.statements)

    while_rendering = jinja_reads_clock(warehouse.session, first.nodes) or reads_clock(node, asked)
    if not now and (while_rendering or reads_clock(node, text)):
        now = clock_for(warehouse, inputs, f"{text}\n{asked}", settings)
        if while_rendering:
            return read_subject(warehouse, node, settings, now)

    query = None
    try:
        query = read_query(first.models, inputs, warehouse.dialect, now)
        usage = usage_of(query)
    except Unreadable as reason:
        usage = guessed_usage(text, inputs)
        notes.append(f"Sampled by keys alone: {reason}.")
    usage.links += declared_links(warehouse.facts, inputs)

    # Analysis sees neither a second run, nor what the model asks the warehouse while it renders.
    added = set(_words(both[1].text) - _words(first.text))
    unseen = added | set(_words(asked))
    for each in inputs:
        wanted = set(unseen)
        if node.config.get("incremental_strategy") == "microbatch":
            wanted.add(str(each.node.config.get("event_time")).lower())
        everything = settings.fixture_target or each not in first.inputs or "*" in wanted
        reads = [
            name
            for name in each.columns
            if everything or name in usage.reads[each] or name.lower() in wanted
        ]
        usage.reads[each] = reads or [next(iter(each.unique or each.columns))]
    return Subject(
        node, first.inputs, second.inputs if second else None, usage, query, now, added, notes
    )


def _words(sql: str) -> Counter[str]:
    """In lower case; `*` counts where it stands for all columns."""
    return Counter(re.findall(r"\w+|(?<=select )\*", " ".join(sql.lower().split())))
