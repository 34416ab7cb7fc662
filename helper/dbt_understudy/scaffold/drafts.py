"""From a model to its masked fixtures. Production's values go no further than this module."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from dbt_understudy.dbt_api import Node
from dbt_understudy.scaffold.analysis.usage import Usage
from dbt_understudy.scaffold.cases import Case
from dbt_understudy.scaffold.inputs import Field, Input, NoTest, Settings
from dbt_understudy.scaffold.loadable import loadable
from dbt_understudy.scaffold.masking.tables import Masked, Masker
from dbt_understudy.scaffold.recording import in_order
from dbt_understudy.scaffold.sampling.bundles import Row, choose
from dbt_understudy.scaffold.sampling.fetching import Fetcher
from dbt_understudy.scaffold.sampling.sample import Sample, sample
from dbt_understudy.scaffold.subject import Subject, read_subject
from dbt_understudy.scaffold.warehouse import Warehouse

#: A model that gives no rows the day after its data ends may look for today's, or for old ones.
_OTHER_CLOCKS = (timedelta(days=-1), timedelta(days=3650))


@dataclass(frozen=True)
class Draft:
    """A case that still lacks its expectation."""

    subject: Subject
    case: Case
    #: Its bundles are gone: they held production's rows.
    sample: Sample
    #: The branches that the chosen rows took in production.
    chosen: int
    real: dict[str, list[str]]


def draft(warehouse: Warehouse, node: Node, settings: Settings) -> Draft:
    subject, found = _sampled(warehouse, node, settings, None)
    for now in [subject.now + shift for shift in _OTHER_CLOCKS] if subject.now else []:
        if found is None:
            subject, found = _sampled(warehouse, node, settings, now)
    if found is None:
        raise NoTest(f"it gives no rows on the target '{warehouse.session.config.target_name}'")
    usage = subject.usage
    rows, chosen = choose(found.bundles, settings.rows, found.required)
    masker = masker_for(warehouse, usage, settings, subject)
    masked = mask(warehouse, masker, rows)
    unread = {each: _unread(subject, each, masker) for each in subject.inputs}
    case = Case(node, "as scaffolded", masked.tables, unread, subject.now)
    real = {each.label: names for each, names in masked.real.items()}
    return Draft(subject, case, Sample([], found.plan, found.absent), chosen, real)


def _unread(subject: Subject, each: Input, masker: Masker) -> dict[str, str]:
    """The columns that no fixture holds, but whose type the engine needs, or must not look up."""
    types = {}
    for name, column in each.columns.items():
        safe = masker.type_of(Field(each, name), [])
        is_named = subject.query and name.lower() in subject.query.named
        if name not in subject.usage.reads[each] and (is_named or "'" in column.type):
            types[column.name] = safe
    return types


def _sampled(
    warehouse: Warehouse, node: Node, settings: Settings, now: datetime | None
) -> tuple[Subject, Sample | None]:
    """No sample if the model is known to give no rows."""
    subject = read_subject(warehouse, node, settings, now)
    found = sample(subject, Fetcher(warehouse, subject.usage.reads, subject.usage.links), settings)
    is_empty = found.plan and not any(each.complete for each in found.bundles)
    return subject, None if is_empty and not settings.dry_run else found


def masker_for(warehouse: Warehouse, usage: Usage, settings: Settings, subject: Subject) -> Masker:
    return Masker(
        usage, warehouse.facts, settings, warehouse.dialect, warehouse.text_type, subject.now
    )


def mask(warehouse: Warehouse, masker: Masker, rows: dict[Input, list[Row]]) -> Masked:
    masked = masker.mask({e: [row.cells for row in rows.get(e, [])] for e in masker.usage.reads})
    kind = warehouse.session.adapter.type()
    return Masked({e: in_order(loadable(t, kind)) for e, t in masked.tables.items()}, masked.real)
