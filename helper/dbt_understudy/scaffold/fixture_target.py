"""`--fixture-target`: one set of source fixtures on which all the selected models can be built."""

from collections.abc import Iterator
from functools import partial

from dbt_understudy.dbt_api import Node
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.files import write_all
from dbt_understudy.init.yaml_text import with_entry
from dbt_understudy.scaffold.analysis.usage import Usage, declared_links
from dbt_understudy.scaffold.drafts import mask, masker_for
from dbt_understudy.scaffold.inputs import Settings, label_of
from dbt_understudy.scaffold.outcome import Outcome, Status, guarded
from dbt_understudy.scaffold.sampling.bundles import choose
from dbt_understudy.scaffold.sampling.fetching import Fetcher
from dbt_understudy.scaffold.sampling.sample import sample
from dbt_understudy.scaffold.subject import Subject, read_subject
from dbt_understudy.scaffold.warehouse import Warehouse
from dbt_understudy.scaffold.writing import Fixtures, Layout

_NOTICE = (
    "Written by `understudy scaffold --fixture-target`, from masked production rows. Review them."
)


def write_fixture_target(
    warehouse: Warehouse, layout: Layout, nodes: list[Node], settings: Settings
) -> Iterator[Outcome]:
    subjects: list[Subject] = []
    usage = Usage({}, set())
    for node in nodes:
        found = guarded(node, partial(read_subject, warehouse, node, settings))
        if isinstance(found, Outcome):
            yield found
        else:
            subjects.append(found)
            usage.absorb(found.usage)
    if not usage.reads:
        raise UnderstudyError("The selected models read no source or seed that could be sampled.")
    usage.links += declared_links(warehouse.facts, usage.reads)

    fetcher = Fetcher(warehouse, usage.reads, usage.links)
    samples = list(warehouse.session.each(lambda each: sample(each, fetcher, settings), subjects))
    bundles = [bundle for each in samples for bundle in each.bundles]
    fetcher.follow(bundles, per_key=1, parents=True)
    if settings.dry_run:
        return
    rows, _ = choose(bundles, settings.rows, required=0)
    masked = mask(warehouse, masker_for(warehouse, usage, settings, subjects[-1]), rows)

    folder = layout.fixtures / "_sources"
    fixtures, project_file = Fixtures(layout, folder, _NOTICE), layout.root / "dbt_project.yml"
    text = project_file.read_bytes().decode()
    for each, table in sorted(masked.tables.items(), key=lambda item: item[0].label):
        name = fixtures.add(f"fixture__{each.label}", table)
        key = each.label if each.node.resource_type == "source" else each.node.name
        text = with_entry(text, ["vars", "understudy_fixtures", key], name, replace=settings.force)
    layout.write(fixtures.files, folder, force=settings.force)
    write_all({project_file: text})
    yield Outcome(
        "fixtures of the unit-test target",
        Status.WRITTEN,
        f"{layout.shown(folder)}, and understudy_fixtures in dbt_project.yml",
        {each.label: len(table.rows) for each, table in masked.tables.items()},
        real={each.label: names for each, names in masked.real.items()},
        notes=[f"{label_of(each.node)}: {note}" for each in subjects for note in each.notes],
    )
