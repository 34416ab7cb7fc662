"""The queries that lead from a model's result back to the rows of its inputs.

Each branch is a bit. The model's SQL is rewritten so that every row, at every stage, carries
    an id      a hash that names it, or names its group or window partition
    a weight   how many input rows went into it
    a mask     the bits of the branches that it, or any of those rows, took
A `Step` lists the rows of one stage with the ids of the rows that they were made from.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from sqlglot import Dialect, exp

from dbt_understudy.scaffold.analysis.branches import Branch
from dbt_understudy.scaffold.inputs import Input

ID, WEIGHT = "understudy_id", "understudy_weight"

#: Makes the SQL of a row's id from that of its values.
type Hash = Callable[[Sequence[str]], str]

#: A mask is spread over 64-bit columns, each holding this many bits.
WORD = 60


class Take(Enum):
    """How many of the rows that share an id a fixture needs."""

    ONE = auto()
    GROUP = auto()
    PAIR = auto()


#: What yields the rows that an id names. A union has several.
type Origin = tuple[Step | Input, ...]


@dataclass(eq=False)
class Step:
    #: A select of the id, the weight, the mask's words and one id for each of `children`.
    sql: str
    children: list[Origin]
    #: The bits that its rows may carry, and of those the ones that are worth a query of their own.
    bits: int
    own: int
    take: Take = Take.ONE
    #: Whether its rows are the model's result.
    final: bool = False


@dataclass
class Plan:
    dialect: Dialect
    #: The select of each input, up to and with its `from`, and of each part of the model.
    inputs: dict[str, tuple[Input, str]] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)
    #: A step comes after those of its children.
    steps: list[Step] = field(default_factory=list)
    branches: list[Branch] = field(default_factory=list)

    def with_clause(self, sql: str, relations: dict[Input, str]) -> str:
        """The CTEs that `sql` needs, each input being read from its entry in `relations`."""
        ctes: list[str] = []
        selects = {
            name: f"{head} {relations.get(each)}" for name, (each, head) in self.inputs.items()
        }
        for name, select in reversed((selects | self.parts).items()):
            quoted = exp.to_identifier(name, quoted=True).sql(self.dialect)
            if quoted in sql or any(quoted in cte for cte in ctes):
                ctes.append(f"{quoted} as ({select})")
        return ",\n".join(["with understudy_start as (select 1 as one)", *reversed(ctes)])

    def bitwise(self, operator: type[exp.Expr], *operands: str) -> str:
        """SQL: `BitwiseAnd`, `BitwiseOr` or `BitwiseOrAgg`, which warehouses spell differently."""
        arguments = zip(("this", "expression"), operands, strict=False)
        return f"({operator(**{k: exp.Var(this=v) for k, v in arguments}).sql(self.dialect)})"


def words_of(bits: int) -> dict[int, int]:
    """The part of `bits` that falls in each word, for the words that hold any."""
    parts = {n: bits >> n * WORD & (1 << WORD) - 1 for n in range(bits.bit_length() // WORD + 1)}
    return {word: part for word, part in parts.items() if part}


def bits_from(words: Iterable[int], values: Iterable[int | None]) -> int:
    return sum(int(value or 0) << word * WORD for word, value in zip(words, values, strict=True))


def each_bit(bits: int) -> list[int]:
    return [place for place in range(bits.bit_length()) if bits >> place & 1]


def mask_column(word: int) -> str:
    return f"understudy_mask_{word}"


def child_column(place: int) -> str:
    return f"understudy_child_{place}"


def among(value: str, ids: Iterable[int]) -> str:
    return f"{value} in ({', '.join(map(str, sorted(ids))) or 'null'})"
