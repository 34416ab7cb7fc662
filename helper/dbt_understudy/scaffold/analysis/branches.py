"""The ways that rows can go through an expression, each as a condition that such a row meets."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

type Guard = tuple[exp.Expr, ...]

_INEQUALITIES = (exp.GT, exp.GTE, exp.LT, exp.LTE)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div)
_LISTED_VALUES = 8


@dataclass(frozen=True)
class Branch:
    """A row takes it when every one of `conditions`, tried in order, is true.

    Its name is `words` with `subject` in place of `{}`. An `optional` branch, such as a boundary
    or a NULL, is wanted where the data has one, and is not reported as missed otherwise.
    """

    conditions: Guard
    words: str
    subject: exp.Expr | None = None
    optional: bool = False


def conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    if condition is None:
        return []
    condition = condition.unnest() if isinstance(condition, exp.Paren) else condition
    if isinstance(condition, exp.And):
        return [*conjuncts(condition.this), *conjuncts(condition.expression)]
    return [condition]


def is_null(value: exp.Expr) -> exp.Expr:
    return exp.Is(this=exp.paren(value), expression=exp.null())


def not_null(value: exp.Expr) -> exp.Expr:
    return exp.not_(is_null(value))


def not_true(condition: exp.Expr) -> exp.Expr:
    return exp.not_(exp.Coalesce(this=condition.copy(), expressions=[exp.false()]))


def of_filter(conditions: list[exp.Expr], guard: Guard, clause: str) -> Iterator[Branch]:
    """Each condition decides alone whether a row stays: all the others let it pass."""
    for condition in conditions:
        others = (*guard, *(other for other in conditions if other is not condition))
        yield from _of_condition(condition, others, clause)


def _of_condition(condition: exp.Expr, guard: Guard, clause: str) -> Iterator[Branch]:
    inner = condition.unnest() if isinstance(condition, exp.Paren) else condition
    if isinstance(inner, exp.And):
        yield from of_filter(conjuncts(inner), guard, clause)
    elif isinstance(inner, exp.Or):
        options = list(inner.flatten())
        for option in options:
            others = (not_true(other) for other in options if other is not option)
            yield from _of_condition(option, (*guard, *others), clause)
    elif isinstance(inner, exp.Not) and isinstance(inner.this.unnest(), exp.Connector):
        yield from _of_condition(inner.this, guard, clause)
    elif inner.find(exp.Column, exp.AggFunc, exp.Window):
        yield Branch((*guard, inner), f"{clause} {{}}: true", inner)
        yield Branch((*guard, not_true(inner)), f"{clause} {{}}: false", inner)
        for words, edge in _edges(inner.this.unnest() if isinstance(inner, exp.Not) else inner):
            yield Branch((*guard, edge), f"{clause} {{}}: {words}", inner, optional=True)
        yield from of_value(inner, guard)


def _edges(test: exp.Expr) -> Iterator[tuple[str, exp.Expr]]:
    def compared(operator: type[exp.Expr], other: exp.Expr) -> exp.Expr:
        return operator(this=exp.paren(test.this), expression=exp.paren(other))

    if isinstance(test, _INEQUALITIES) and not test.expression.find(exp.Any, exp.All):
        yield "at the boundary", compared(exp.EQ, test.expression)
        yield "below", compared(exp.LT, test.expression)
        yield "above", compared(exp.GT, test.expression)
    elif isinstance(test, exp.Between):
        yield "at the lower end", compared(exp.EQ, test.args["low"])
        yield "at the upper end", compared(exp.EQ, test.args["high"])
        yield "below", compared(exp.LT, test.args["low"])
        yield "above", compared(exp.GT, test.args["high"])
    elif isinstance(test, exp.In):
        for value in test.expressions[:_LISTED_VALUES]:
            yield "each value", compared(exp.EQ, value)
    if not isinstance(test, exp.Is | exp.Exists):
        yield "null", is_null(test.this if _compared_with_constants(test) else test)


def _compared_with_constants(test: exp.Expr) -> list[exp.Expr]:
    """The constants of `x = 'a'` or `x in ('a', 'b')`; of any other test, none."""
    values = [test.expression] if isinstance(test, exp.EQ) else test.expressions
    plain = isinstance(test, exp.EQ | exp.In) and all(isinstance(v, exp.Literal) for v in values)
    return values if plain else []


def of_value(value: exp.Expr, guard: Guard) -> Iterator[Branch]:
    """The branches inside an expression, short of its subqueries."""
    if isinstance(value, exp.Query):
        return
    if isinstance(value, exp.Case | exp.If):
        yield from _of_case(value, guard)
        return
    if isinstance(value, exp.Filter):
        yield from _of_condition(value.expression.this, (), "filter")
        yield from of_value(value.this, (value.expression.this,))
        return
    if isinstance(value, exp.AggFunc) and not isinstance(value.parent, exp.Filter):
        guard = ()  # An aggregate sees every row, whatever arm it stands in.
    if isinstance(value, exp.Coalesce) and value.this.find(exp.Column):
        options = [value.this, *value.expressions]
        for place, option in enumerate(options):
            before = tuple(is_null(each) for each in options[:place])
            words = f"{{}}: argument {place + 1}"
            yield Branch((*guard, *before, not_null(option)), words, value, optional=place > 0)
    elif isinstance(value, exp.Nullif):
        equal = exp.EQ(this=exp.paren(value.this), expression=exp.paren(value.expression))
        yield Branch((*guard, equal), "{}: equal", value, optional=True)
    elif isinstance(value, exp.Greatest | exp.Least):
        for option in [value.this, *value.expressions]:
            loses = exp.NEQ(this=value.copy(), expression=exp.paren(option))
            yield Branch((*guard, loses), "{}: each argument", value, optional=True)
    elif isinstance(value, _ARITHMETIC):
        # 0 and 1 hide a wrong operator.
        operands = [each for each in (value.left, value.right) if _is_measured(each)]
        if operands:
            telling = (exp.not_(exp.paren(each).isin(0, 1)) for each in operands)
            yield Branch((*guard, *telling), "{}: neither 0 nor 1", value, optional=True)
    elif isinstance(value, exp.Count | exp.Avg) and isinstance(value.this, exp.Column):
        yield Branch((*guard, is_null(value.this)), "{}: over a null", value, optional=True)
    for child in value.iter_expressions():
        if isinstance(child, exp.Predicate | exp.Connector) and not isinstance(
            child, exp.Any | exp.All
        ):
            yield from _of_condition(child, guard, "test")
        else:
            yield from of_value(child, guard)


def _is_measured(value: exp.Expr) -> bool:
    is_number = value.is_type(*exp.DataType.NUMERIC_TYPES) and not value.find(exp.Interval)
    return is_number and bool(value.find(exp.Column))


def _of_case(case: exp.Case | exp.If, guard: Guard) -> Iterator[Branch]:
    arms = case.args["ifs"] if isinstance(case, exp.Case) else [case]
    conditions = [arm.this for arm in arms]
    if isinstance(case, exp.Case) and case.this:
        conditions = [exp.EQ(this=_operand(case.this), expression=c.copy()) for c in conditions]
    # The arms of a long lookup exclude each other, and need not repeat all those before them.
    constants = [_compared_with_constants(condition) for condition in conditions]
    lookup = (
        all(constants)
        and len({condition.this for condition in conditions}) == 1
        and len({value for values in constants for value in values}) == sum(map(len, constants))
    )
    passed: list[exp.Expr] = []
    for arm, condition in zip(arms, conditions, strict=True):
        before = guard if lookup else (*guard, *passed)
        for branch in _of_condition(condition, before, "when"):
            # The later arms and the `else` stand for "false".
            if branch.subject is not condition or not branch.words.endswith("false"):
                yield branch
        yield from _of_result(arm.args["true"], (*before, condition))
        passed.append(not_true(condition))
    yield Branch((*guard, *passed), "else, after {}", conditions[-1])
    if default := case.args.get("default") or case.args.get("false"):
        yield from _of_result(default, (*guard, *passed))


def _operand(value: exp.Expr) -> exp.Expr:
    return value.copy() if isinstance(value, exp.Column) else exp.paren(value)


def _of_result(result: exp.Expr, guard: Guard) -> Iterator[Branch]:
    if result.find(exp.Column):
        telling = exp.paren(result).neq(0) if _is_measured(result) else not_null(result)
        yield Branch((*guard, telling), "then {}: has a value", result, optional=True)
        yield from of_value(result, guard)
