"""Plants bugs in SQL mechanically: every place that fits a kind of bug gets one."""

from collections.abc import Callable, Iterator

from sqlglot import exp

_SWAPS: dict[str, dict[type[exp.Expr], list[type[exp.Expr]]]] = {
    "comparison": {
        exp.GT: [exp.GTE, exp.LT],
        exp.GTE: [exp.GT, exp.LTE],
        exp.LT: [exp.LTE, exp.GT],
        exp.LTE: [exp.LT, exp.GTE],
        exp.EQ: [exp.NEQ, exp.GTE],
        exp.NEQ: [exp.EQ],
    },
    "aggregate": {
        exp.Sum: [exp.Max, exp.Avg],
        exp.Min: [exp.Max],
        exp.Max: [exp.Min],
        exp.Avg: [exp.Sum],
    },
    "arithmetic": {exp.Add: [exp.Sub], exp.Sub: [exp.Add], exp.Mul: [exp.Add], exp.Div: [exp.Mul]},
}

type Change = Callable[[exp.Expr], object]


def mutants(tree: exp.Expr) -> Iterator[tuple[str, exp.Expr]]:
    """Each bug's kind, and a copy of the query that has that one bug."""
    for place, node in enumerate(tree.walk()):
        for kind, change in _changes(node):
            copy = tree.copy()
            change(list(copy.walk())[place])
            yield kind, copy


def _changes(node: exp.Expr) -> Iterator[tuple[str, Change]]:
    # An inequality between keys is a cross product, which no one would ship.
    if not (isinstance(node, exp.EQ) and node.find_ancestor(exp.Join)):
        for kind, swaps in _SWAPS.items():
            for other in swaps.get(type(node), []):
                yield kind, _turned_into(other)
    match node:
        case exp.Join() if node.args.get("on"):
            for side in {"": ["LEFT", "RIGHT"], "LEFT": ["", "FULL"]}.get(node.side, [""]):
                yield "join type", _with(side=side or None, kind=None)
        case exp.And() | exp.Or():
            yield "dropped condition", lambda each: each.replace(each.this)
            yield "dropped condition", lambda each: each.replace(each.expression)
        case exp.Where() | exp.Having() | exp.Qualify() if not isinstance(node.parent, exp.Filter):
            yield "dropped condition", lambda each: each.pop()
        case exp.If() if isinstance(node.parent, exp.Case):
            yield "case arm", _with(this=exp.false())
        case exp.Case() if node.args.get("default"):
            yield "case arm", _with(default=None)
        case exp.Distinct() if isinstance(node.parent, exp.Count):
            yield "aggregate", lambda each: each.replace(each.expressions[0])
        case exp.Ordered() if node.find_ancestor(exp.Window):
            yield "window order", _with(desc=not node.args.get("desc"))


def _turned_into(kind: type[exp.Expr]) -> Change:
    def change(node: exp.Expr) -> None:
        operands = {key: node.args[key] for key in ("this", "expression") if key in node.args}
        new = kind(**operands)
        node.replace(exp.paren(new, copy=False) if isinstance(new, exp.Binary) else new)

    return change


def _with(**arguments: object) -> Change:
    def change(node: exp.Expr) -> None:
        for key, value in arguments.items():
            node.set(key, value)

    return change
