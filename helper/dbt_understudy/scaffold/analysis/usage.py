"""How a model uses the columns of its inputs: which it reads, joins on, and takes apart."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import permutations, product

from sqlglot import exp

from dbt_understudy.scaffold.analysis.query import Query, branches_of, sources_of
from dbt_understudy.scaffold.facts import Facts
from dbt_understudy.scaffold.inputs import Field, Input, Key, Link

# What gives the same answer for any text in place of another.
_SHAPE_BLIND = (
    exp.AggFunc, exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.Connector, exp.Exists, exp.Concat,
    exp.ConcatWs, exp.MD5, exp.Lower, exp.Upper, exp.Trim, exp.Greatest, exp.Least,
)  # fmt: skip
_PATTERNS = (exp.Like, exp.ILike, exp.SimilarTo, exp.Glob, exp.Bracket, exp.Dot)


@dataclass
class Usage:
    #: The columns that a fixture must hold.
    reads: dict[Input, list[str]]
    #: Those whose text is cast, cut or matched, so that its shape matters.
    parsed: set[Field]
    links: list[Link] = field(default_factory=list)
    #: The names that the model gives to each column.
    aliases: dict[Field, set[str]] = field(default_factory=lambda: defaultdict(set))
    #: The constants that each column is compared with.
    bounds: dict[Field, set[str]] = field(default_factory=lambda: defaultdict(set))
    #: The constants that the model searches text for, or parses it by.
    patterns: set[str] = field(default_factory=set)
    #: Where each column of the result comes from.
    outputs: dict[str, set[Field]] = field(default_factory=dict)

    def absorb(self, other: Usage) -> None:
        self.reads |= other.reads
        self.parsed |= other.parsed
        self.links += other.links
        self.patterns |= other.patterns
        for own, theirs in ((self.aliases, other.aliases), (self.bounds, other.bounds)):
            for key, values in theirs.items():
                own[key] |= values


def usage_of(query: Query) -> Usage:
    lineage = _Lineage(query)
    usage, read = Usage({}, set(), outputs=lineage.outputs[next(reversed(query.parts))]), set()
    for part in query.parts.values():
        for column in part.find_all(exp.Column, exp.TableColumn):
            read |= lineage.candidates(column)
            if _is_parsed(column):
                usage.parsed |= lineage.origins(column)
        for alias in part.find_all(exp.Alias):
            if len(origins := lineage.origins(alias)) == 1:
                usage.aliases[origins.pop()].add(alias.alias)
        for literal in part.find_all(exp.Literal):
            signed = ("-" if isinstance(literal.parent, exp.Neg) else "") + literal.name
            for value in _compared_with(literal):
                for origin in lineage.origins(value):
                    usage.bounds[origin].add(signed)
            if literal.is_string and _is_pattern(literal):
                usage.patterns.add(literal.name)
        usage.links += lineage.links(part)
    for each in query.inputs.values():
        usage.reads[each] = [name for name in each.columns if Field(each, name) in read]
    return usage


def guessed_usage(sql: str, inputs: list[Input]) -> Usage:
    """For SQL that cannot be analysed: any column may be read, and keys go by their names."""
    reads = {each: list(each.columns) for each in inputs}
    texts = set(re.findall(r"'([^']*)'", sql))
    fields = {Field(each, name) for each in inputs for name in each.columns}
    usage = Usage(reads, parsed=fields, patterns={text for text in texts if "%" in text})
    for name, constant in re.findall(r"(\w+)\W?\s*[<>=]+\s*'?([-\d.]+)", sql):
        for each in inputs:
            usage.bounds[Field(each, name)].add(constant)
    for left, right in re.findall(r"\.\W?(\w+)\W?\s*=\s*\w+\.\W?(\w+)", sql.lower()):
        for key, partner in product(_keys_named(inputs, left), _keys_named(inputs, right)):
            usage.links += [Link(key, partner)] if key != partner else []
    for one, other in permutations(inputs, 2):
        for name in one.columns:
            stem = name.lower().removesuffix("_id")
            own_id = next((n for n in other.columns if n.lower() == "id"), None)
            match = name if name in other.columns else own_id if stem in other.node.name else None
            if match and stem != name.lower():
                usage.links.append(Link(Key(one, (name,)), Key(other, (match,))))
    return usage


def _keys_named(inputs: list[Input], name: str) -> list[Key]:
    return [Key(each, (own,)) for each in inputs for own in each.columns if own.lower() == name]


def declared_links(
    facts: Facts, inputs: Iterable[Input], models: Mapping[str, Usage] = {}
) -> Iterator[Link]:
    """The `relationships` tests between these inputs, or between `models` that are made of them."""
    keys = {
        (each.node.unique_id, name.lower()): Key(each, (name,))
        for each in inputs
        for name in each.columns
    }
    for unique_id, usage in models.items():
        for name, origins in usage.outputs.items():
            for origin in origins if len(origins) == 1 else ():
                keys[unique_id, name.lower()] = Key(origin.input, (origin.name,))
    for child, column, parent, parent_column in facts.relationships:
        if (child, column) in keys and (parent, parent_column) in keys:
            yield Link(keys[child, column], keys[parent, parent_column], required=True)


def _is_parsed(column: exp.Expr) -> bool:
    node = column.parent
    while node and not isinstance(node, exp.Select):
        if isinstance(node, exp.Cast):
            if not node.to.is_type(*exp.DataType.TEXT_TYPES):
                return True
        elif isinstance(node, (exp.Func, *_PATTERNS)) and not isinstance(node, _SHAPE_BLIND):
            return True
        node = node.parent
    return False


def _compared_with(literal: exp.Literal) -> list[exp.Expr]:
    test = literal.find_ancestor(exp.Predicate, exp.Case, exp.Select)
    if isinstance(test, exp.Case):
        return [test.this] if test.this else []
    return list(test.iter_expressions()) if isinstance(test, exp.Predicate) else []


def _is_pattern(literal: exp.Literal) -> bool:
    """Whether the constant is an argument of a text function, or is compared with its result."""
    parent = literal.parent
    if isinstance(parent, exp.EQ | exp.NEQ | exp.In):
        return any(_is_parsed(column) for column in parent.find_all(exp.Column))
    return not isinstance(parent, exp.Cast) and _is_parsed(literal)


class _Lineage:
    """Follows a column through CTEs, renames and unions to the inputs that its value comes from."""

    def __init__(self, query: Query) -> None:
        self._inputs = query.inputs
        self.outputs = {
            table: {name: {Field(each, name)} for name in each.columns}
            for table, each in query.inputs.items()
        }
        for name, part in query.parts.items():
            outputs = self.outputs[name] = defaultdict(set)
            for branch in branches_of(part):
                for alias, value in zip(part.named_selects, branch.expressions, strict=False):
                    outputs[alias] |= self.origins(value)

    def _table(self, column: exp.Expr) -> str | None:
        """The part or input that a column's qualifier stands for."""
        alias = column.name if isinstance(column, exp.TableColumn) else column.text("table")
        select = column.parent_select
        while select:
            for source in sources_of(select):
                if source.alias == alias:
                    return source.name
            select = select.parent_select
        return None

    def candidates(self, column: exp.Expr) -> set[Field]:
        """The columns of inputs that this very reference may read."""
        table = self._table(column)
        whole_row = isinstance(column, exp.TableColumn) or column.is_star
        return {
            Field(each, name)
            for key, each in self._inputs.items()
            if table in (key, None)
            for name in (each.columns if whole_row and table else [column.name])
        }

    def origins(self, value: exp.Expr) -> set[Field]:
        found: set[Field] = set()
        for node in value.walk(prune=lambda node: isinstance(node, exp.Predicate | exp.Count)):
            if isinstance(node, exp.Column):
                found |= self.outputs.get(self._table(node) or "", {}).get(node.name, set())
        return found

    def links(self, part: exp.Expr) -> Iterator[Link]:
        for clause in part.find_all(exp.Join, exp.Where):
            pairs: dict[tuple[Input, Input], set[tuple[str, str]]] = defaultdict(set)
            for test in clause.find_all(exp.EQ, exp.NullSafeEQ, exp.In):
                other = test.args.get("query") or test.args.get("expression")
                if not other or test.find_ancestor(exp.Join, exp.Where) is not clause:
                    continue
                if isinstance(other, exp.Subquery):
                    other = next(branches_of(other)).expressions[0]
                for one in self.origins(test.this):
                    for two in self.origins(other) - {one}:
                        first, second = sorted((one, two), key=lambda f: (f.input.label, f.name))
                        pairs[first.input, second.input].add((first.name, second.name))
            for (left, right), names in sorted(
                pairs.items(), key=lambda p: [i.label for i in p[0]]
            ):
                ones, twos = zip(*sorted(names), strict=True)
                # A column that meets two others is an alternative, not part of a composite key.
                whole = len(set(ones)) == len(set(twos)) == len(names)
                for a, b in [(ones, twos)] if whole else [((a,), (b,)) for a, b in sorted(names)]:
                    yield Link(Key(left, a), Key(right, b))
