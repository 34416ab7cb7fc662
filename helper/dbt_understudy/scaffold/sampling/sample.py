"""All the production rows that one model's test might use."""

from dataclasses import dataclass

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.scaffold.inputs import Input, Settings, names_node
from dbt_understudy.scaffold.sampling.bundles import Bundle
from dbt_understudy.scaffold.sampling.descent import Descent
from dbt_understudy.scaffold.sampling.fetching import Fetcher
from dbt_understudy.scaffold.sampling.plan import Plan
from dbt_understudy.scaffold.sampling.tracing import trace
from dbt_understudy.scaffold.subject import Subject
from dbt_understudy.scaffold.warehouse import QueryFailed

#: How many rows of an input start a sample that follows keys alone.
_STARTS = 4


@dataclass(frozen=True)
class Sample:
    bundles: list[Bundle]
    #: None where rows were chosen by keys alone.
    plan: Plan | None = None
    #: The branches that no row of production takes.
    absent: int = 0

    @property
    def required(self) -> int:
        branches = self.plan.branches if self.plan else []
        return sum(1 << bit for bit, branch in enumerate(branches) if not branch.optional)


def sample(subject: Subject, fetcher: Fetcher, settings: Settings) -> Sample:
    found = _by_branches(subject, fetcher, settings) or Sample([])
    fetcher.follow([each for each in found.bundles if not each.complete], per_key=1)

    anchors = [
        _anchor(fetcher, each, condition, settings)
        for name, condition in settings.where
        for each in subject.inputs
        if names_node(name, each.node)
    ]
    fetcher.follow(anchors, per_key=settings.rows)

    # An input that no branch leads to still gets rows, and they get their partners.
    sampled = {each for bundle in found.bundles for each, _ in bundle.all_rows()}
    starts = []
    for each in subject.inputs:
        for row in fetcher.first(each, _STARTS) if each not in sampled else ():
            starts.append(Bundle())
            starts[-1].rows[each][row] = None
    fetcher.follow(starts, per_key=2)
    return Sample([*anchors, *found.bundles, *starts], found.plan, found.absent)


def _by_branches(subject: Subject, fetcher: Fetcher, settings: Settings) -> Sample | None:
    if not subject.query:
        return None
    # The optional branches compare values in ways that the model does not, which a type may refuse.
    for optional in (True, False):
        plan = trace(subject.query, subject.usage.reads, fetcher.warehouse.hash, optional=optional)
        descent = Descent(plan, fetcher, settings.rows, _result_rows(subject))
        try:
            descent.run()
        except QueryFailed as error:
            cause = str(error)
        else:
            return Sample(descent.bundles, plan, descent.missing)
    subject.notes.append(f"Sampled by keys alone: a query for its branches failed ({cause}).")
    return None


def _result_rows(subject: Subject) -> int:
    """Fewer than three say little. A second run needs one for each thing that it can do."""
    if subject.second_inputs is None:
        return 3
    checked = subject.node.config.get("check_cols")
    return max(4, 2 + len(checked)) if isinstance(checked, list) else 4


def _anchor(fetcher: Fetcher, each: Input, condition: str, settings: Settings) -> Bundle:
    try:
        rows = fetcher.first(each, max(1, settings.rows // 2), condition)
    except QueryFailed as error:
        raise UnderstudyError(
            f"the --where condition for {each.label} failed ({error})."
            f" Its columns are {', '.join(column.name for column in each.columns.values())}."
        ) from None
    if not rows and not settings.dry_run:
        raise UnderstudyError(f"no row of {each.label} meets the --where condition.")
    bundle = Bundle(anchored=True)
    bundle.rows[each] = dict.fromkeys(rows)
    return bundle
