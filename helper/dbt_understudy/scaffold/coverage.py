"""Which branches the fixtures take, measured on the masked rows: masking can lose one."""

from dataclasses import dataclass, replace

from sqlglot import exp

from dbt_understudy.dbt_api import Session
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.scaffold.analysis.branches import Branch
from dbt_understudy.scaffold.cases import Case, for_engine, mock_of
from dbt_understudy.scaffold.facts import Facts
from dbt_understudy.scaffold.sampling.plan import Plan, bits_from, mask_column, words_of
from dbt_understudy.scaffold.sampling.sample import Sample

_LONGEST_NAME = 70


@dataclass(frozen=True)
class Coverage:
    reached: list[str]
    #: Each with the cause.
    missed: list[tuple[str, str]]


def coverage_of(
    session: Session, case: Case, sample: Sample, chosen: int, facts: Facts
) -> Coverage | None:
    """`chosen` has the bits that the chosen rows had in production."""
    plan = sample.plan
    if not plan:
        return None
    try:
        reached = _measured(session, case, plan, sample.required)
    except UnderstudyError:
        return None
    columns = {name.lower() for each in case.mocks for name in each.columns}
    coverage = Coverage([], [])
    for bit, branch in enumerate(plan.branches):
        if branch.optional:
            continue
        name = _name(branch, plan, facts, columns)
        if reached >> bit & 1:
            coverage.reached.append(name)
        elif sample.absent >> bit & 1:
            coverage.missed.append((name, "no row in the data"))
        elif chosen >> bit & 1:
            coverage.missed.append((name, "lost to masking, or to the rows left out"))
        else:
            coverage.missed.append((name, "over --rows"))
    return coverage


def _measured(session: Session, case: Case, plan: Plan, required: int) -> int:
    steps, words = [], list(words_of(required))
    for step in plan.steps:
        if step.own & required:
            own = {w: plan.bitwise(exp.BitwiseOrAgg, mask_column(w)) for w in words_of(step.bits)}
            masks = ", ".join(f"{own.get(word, 0)} as {mask_column(word)}" for word in words)
            steps.append(
                f"select {masks}, count(*) as understudy_rows from ({step.sql}) understudy_step"
            )
    if not steps:
        return 0
    sql, project = "\nunion all\n".join(steps), session.config.project_name
    marks = {each: f"\0{place}\0" for place, each in enumerate(case.mocks)}
    sql = f"{plan.with_clause(sql, marks)}\n{sql}".replace("{", "{{ '{' }}")
    read = {each: case.mocks[each] for each in case.mocks if marks[each] in sql}
    for each, mark in marks.items():
        macro, names, named = mock_of(each.node, project)
        package = [named["package"]] if "package" in named else []
        version = f", version={named['version']!r}" if "version" in named else ""
        arguments = ", ".join(map(repr, [*package, *names.values()]))
        sql = sql.replace(mark, f"{{{{ {macro.removeprefix('mock_')}({arguments}{version}) }}}}")
    probe = {"sql": sql, "mocks": for_engine(replace(case, mocks=read), project)["mocks"]}
    reached = 0
    for row in session.macro("subject_rows", probe)["rows"]:
        reached |= bits_from(words, row[: len(words)])
    return reached


def _name(branch: Branch, plan: Plan, facts: Facts, columns: set[str]) -> str:
    """A model may put production's values into its SQL with `run_query`; a name shows none."""
    if branch.subject is None:
        return branch.words
    subject = exp.paren(branch.subject)
    for cast in list(subject.find_all(exp.Cast)):
        if clock := cast.meta.get("clock"):
            cast.replace(exp.Var(this=clock))
    for node in list(subject.find_all(exp.Literal, exp.Identifier, exp.Query)):
        if isinstance(node, exp.Query):
            node.replace(exp.Var(this="(...)" if isinstance(node, exp.Subquery) else "..."))
        elif not (facts.has_words_of(node.name) or node.name.lower() in columns):
            node.replace(exp.Var(this="?"))
        elif isinstance(node, exp.Identifier):
            node.set("quoted", False)
    for column in subject.find_all(exp.Column):
        column.set("table", None)
    text = " ".join(subject.this.sql(plan.dialect, normalize_functions="lower").split())
    return branch.words.format(
        text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 3]}..."
    )
