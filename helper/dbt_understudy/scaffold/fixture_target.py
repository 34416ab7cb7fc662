"""`--fixture-target`: one set of source fixtures on which all the selected models can be built."""

from collections.abc import Iterator
from functools import partial

import networkx

from dbt_understudy.dbt_api import Node
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.init.project import ProjectFiles
from dbt_understudy.init.yaml_text import value_at, with_entry
from dbt_understudy.scaffold.analysis.usage import Usage, declared_links
from dbt_understudy.scaffold.drafts import mask, masker_for
from dbt_understudy.scaffold.inputs import Input, Settings, label_of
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
    models = {each.node.unique_id: each.usage for each in subjects}
    usage.links += declared_links(warehouse.facts, usage.reads, models)

    fetcher = Fetcher(warehouse, usage.reads, usage.links)
    bundles = []
    # A model's sample takes the branches of all the models above it too.
    above = {a for each in models for a in networkx.ancestors(warehouse.session.dag, each)}
    for subject in (each for each in subjects if each.node.unique_id not in above):
        sampled = guarded(subject.node, partial(sample, subject, fetcher, settings))
        if isinstance(sampled, Outcome):
            yield sampled
        else:
            bundles += sampled.bundles
    fetcher.follow(bundles, per_key=1, parents=True)
    if settings.dry_run:
        return
    rows, _ = choose(bundles, settings.rows, required=0)
    masked = mask(warehouse, masker_for(warehouse, usage, settings, subjects[-1]), rows)

    folder = layout.fixtures / "_sources"
    fixtures, project = Fixtures(layout, folder, _NOTICE), ProjectFiles(layout.root)
    for each, table in sorted(masked.tables.items(), key=lambda item: item[0].label):
        _map(project, each, fixtures.add(f"fixture__{each.label}", table), force=settings.force)
    layout.write(fixtures.files, folder, force=settings.force)
    project.save()
    yield Outcome(
        "fixtures of the unit-test target",
        Status.WRITTEN,
        f"{layout.shown(folder)}, and understudy_fixtures in {project.vars_file}",
        {each.label: len(table.rows) for each, table in masked.tables.items()},
        real={each.label: names for each, names in masked.real.items()},
        notes=[f"{label_of(each.node)}: {note}" for each in subjects for note in each.notes],
    )


def _map(project: ProjectFiles, each: Input, fixture: str, *, force: bool) -> None:
    key = each.label if each.node.resource_type == "source" else each.node.name
    if not force and value_at(project.var("understudy_fixtures"), [key]) not in (None, fixture):
        raise UnderstudyError(
            f"understudy_fixtures already maps {key}, and new fixtures would not fit the old."
            " Use --force to replace its entries."
        )
    scope = ["vars", project.data()["name"]]
    if value_at(project.data(project.vars_file), [*scope, "understudy_fixtures"]) is None:
        scope.pop()
    path = [*scope, "understudy_fixtures", key]
    project.edit(project.vars_file, partial(with_entry, path=path, value=fixture, replace=True))
