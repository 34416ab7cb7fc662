"""Compares models with production, several at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.relations import Catalog, Location
from dbt_understudy.diff.causes import find_causes
from dbt_understudy.diff.columns import Describer, Pair
from dbt_understudy.diff.keys import declared_keys
from dbt_understudy.diff.production import Production
from dbt_understudy.diff.queries import Queries
from dbt_understudy.diff.results import Columns, ModelDiff, Rows
from dbt_understudy.diff.rows import compare_rows, count
from dbt_understudy.diff.settings import Settings
from dbt_understudy.errors import UnderstudyError


class Differ:
    def __init__(self, session: Session, production: Production, settings: Settings) -> None:
        production.check(session)
        self._session, self._production, self._settings = session, production, settings
        self._catalog = Catalog(session)
        self._describer = Describer(session, settings.precision)
        self.causes = find_causes(session, has_state=production.manifest is not None)

    def compare(self, nodes: list[Node]) -> Iterator[ModelDiff]:
        """A result for each node, in their order. One that fails does not stop the others."""
        return self._session.each(self._try, nodes)

    def _try(self, node: Node) -> ModelDiff:
        cause = self.causes.get(node.unique_id)
        diff = ModelDiff(
            node.unique_id, label(node), node.original_file_path, None, Location.of(node), cause
        )
        try:
            diff = replace(diff, old=self._production.locate(self._session, node))
            settings = self._settings.for_model(node)
            return self._compare(node, replace(diff, where=settings.where), settings)
        # An error that arises while rows are fetched is the driver's own: dbt does not wrap it.
        except Exception as error:
            return replace(diff, error=str(error) or repr(error))

    def _compare(self, node: Node, diff: ModelDiff, settings: Settings) -> ModelDiff:
        new = self._catalog.find(diff.new)
        old = diff.old and self._catalog.find(diff.old)
        if diff.old == diff.new or (new and old == new):
            raise UnderstudyError(
                f"Both sides are {diff.new}. Build on another target than production's, or correct"
                " production's location (--state, --prod-schema or vars.data_diff)."
            )
        if not new:
            raise UnderstudyError(
                f"{diff.new} does not exist. Build it: dbt build --select {node.name}"
            )
        if not old:
            return self._new_model(node, diff, new)

        columns, pairs = self._describer.pair(
            self._describer.fields(old), self._describer.fields(new)
        )
        key, unusable = self._key(node, pairs)
        values = [pair for pair in _chosen(pairs, settings) if pair not in key]
        if not self._settings.include:
            _check_included(columns, settings.include)
        queries = Queries(
            relations={"old": old, "new": new},
            where=settings.where,
            pairs=key + values,
            key_size=len(key),
            samples=settings.samples,
            text_type=self._describer.dialect["text"],
            compute_once=self._describer.dialect.get("compute_once"),
        )
        if pairs and not queries.pairs:
            raise UnderstudyError(
                "It has no key, and the chosen columns leave nothing to compare. Pass --key, or"
                " change --columns, include_columns or exclude_columns."
            )
        rows, samples = compare_rows(self._session, queries)
        return replace(
            diff,
            key=tuple(pair.name for pair in key),
            compared=tuple(pair.name for pair in queries.pairs),
            columns=columns,
            rows=rows,
            samples=samples,
            unusable_keys=tuple(unusable),
        )

    def _new_model(self, node: Node, diff: ModelDiff, relation: str) -> ModelDiff:
        """A misspelt schema must not make every model look new. A custom one may be new too."""
        typed = (
            diff.old
            and not self._production.manifest
            and (self._production.schema or not node.config.schema)
        )
        if typed and diff.old and not self._catalog.relations(diff.old.database, diff.old.schema):
            raise UnderstudyError(
                f"Production's schema {'.'.join(diff.old.parts[:-1])} is missing, empty or hidden"
                " from this user. Check --prod-database, --prod-schema and vars.data_diff."
            )
        columns, _ = self._describer.pair([], self._describer.fields(relation))
        rows = count(self._session, relation, diff.where)
        return replace(diff, is_new=True, columns=columns, rows=Rows(new=rows, added=rows))

    def _key(self, node: Node, pairs: list[Pair]) -> tuple[list[Pair], list[tuple[str, ...]]]:
        """The first key whose columns both tables have, and those that were passed over."""
        unusable: list[tuple[str, ...]] = []
        given = self._settings.key
        for names in [given] if given else declared_keys(self._session, node):
            found = [_named(name, pairs) for name in names]
            if all(found):
                return list(dict.fromkeys(filter(None, found))), unusable
            if given:
                missing = names[found.index(None)]
                hint = nearest(missing, [pair.name for pair in pairs])
                raise UnderstudyError(f"--key: '{missing}' is not a column of both tables.{hint}")
            unusable.append(names)
        return [], unusable


def label(node: Node) -> str:
    version = getattr(node, "version", None)
    return str(node.name) if version is None else f"{node.name}.v{version}"


def nearest(name: str, names: Sequence[str]) -> str:
    close = get_close_matches(name, names, n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def check_columns_exist(names: Sequence[str], diffs: list[ModelDiff]) -> None:
    """Each of `--columns` must be in some model, or a slip would pass for no difference."""
    if not any(diff.error for diff in diffs):
        every = tuple(it for diff in diffs for it in (*diff.columns.old, *diff.columns.new))
        _check_included(Columns(new=every), names, "--columns")


def _check_included(
    columns: Columns, names: Sequence[str], source: str = "include_columns"
) -> None:
    known = [column.name for column in (*columns.old, *columns.new)]
    folded = set(map(_folded, known))
    for name in names:
        if _folded(name) not in folded:
            raise UnderstudyError(f"{source}: there is no column '{name}'.{nearest(name, known)}")


def _chosen(pairs: list[Pair], settings: Settings) -> list[Pair]:
    include, exclude = set(map(_folded, settings.include)), set(map(_folded, settings.exclude))
    return [
        pair
        for pair in pairs
        if (not include or _folded(pair.name) in include) and _folded(pair.name) not in exclude
    ]


def _named(name: str, pairs: list[Pair]) -> Pair | None:
    matches = [pair for pair in pairs if _folded(pair.name) == _folded(name)]
    return min(matches, key=lambda pair: pair.name != name.strip('"`'), default=None)


def _folded(name: str) -> str:
    return name.strip('"`').lower()
