"""The target that rows come from. It is only read, and its errors never show a value."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlglot import Dialect, TokenError, TokenType, exp

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.dbt_api.production import relation_of, render
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.scaffold.facts import Facts
from dbt_understudy.scaffold.inputs import Column, Input, NoTest, label_of

_READS = {"select", "with", "(", "describe", "show", "begin", "commit", "rollback", ";"}
_WRITES = {TokenType.INSERT, TokenType.UPDATE, TokenType.DELETE, TokenType.MERGE, TokenType.INTO}
_KINDS_OF_ERROR = re.compile(
    r"(Compilation|Conversion|Binder|Catalog|Parser|Invalid Input|IO|Out of (Range|Memory)) Error"
    r"|permission denied|does not exist|invalid input syntax|division by zero|out of range"
    r"|syntax error|statement timeout"
    r"|CAST_INVALID_INPUT|CAST_OVERFLOW|DIVIDE_BY_ZERO|UNRESOLVED_COLUMN|TABLE_OR_VIEW_NOT_FOUND"
)


class QueryFailed(UnderstudyError):
    """A query on production failed. The message names the kind of error and no value."""


class Rendering(NamedTuple):
    sql: str
    #: What `ref` and `source` gave, and the statements that ran on the way.
    relations: set[str]
    statements: list[str]


class Warehouse:
    def __init__(
        self, session: Session, facts: Facts, test_target: str, show: Callable[[str], None] | None
    ) -> None:
        """With `show`, queries for rows go there and do not run."""
        self.session, self.facts, self.test_target, self.show = session, facts, test_target, show
        self._rendering = threading.local()
        kind = session.adapter.type()
        self.dialect = Dialect.get_or_raise(kind if Dialect.get(kind) else None)
        self.text_type: str = session.macro("dialect")["text"]
        self._inputs: dict[str, Input] = {}
        self._relations: dict[str, str] = {}
        self._hash_of = cache(
            lambda count: session.macro("row_hash", [f"\0{n}\0" for n in range(count)])
        )

    def input(self, node: Node) -> Input:
        if node.unique_id not in self._inputs:
            self._inputs.setdefault(node.unique_id, self._describe(node))
        return self._inputs[node.unique_id]

    def _describe(self, node: Node) -> Input:
        relation = self.relation(node)
        try:
            described = self.session.macro("sampled_columns", relation)
        except UnderstudyError as error:
            raise UnderstudyError(
                f"its input {label_of(node)} cannot be read on the target"
                f" '{self.session.config.target_name}'. Build it there, or name a target that has"
                f" it with --from.\n{error}"
            ) from error
        columns = {self.normalised(each["name"]): Column(**each) for each in described}
        tested = self.facts.unique[node.unique_id]
        return Input(node, relation, columns, tuple(n for n in columns if n.lower() in tested))

    def normalised(self, name: str) -> str:
        return str(self.dialect.normalize_identifier(exp.to_identifier(name, quoted=True)).name)

    def hash(self, values: Sequence[str]) -> str:
        return re.sub(r"\0(\d+)\0", lambda at: values[int(at[1])], self._hash_of(len(values)))

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        if self.show:
            self.show(f"{sql};\n")
            return []
        with without_values():
            return self.session.query(sql)

    def relation(self, node: Node) -> str:
        if node.unique_id not in self._relations:
            self._relations[node.unique_id] = relation_of(self.session, node)
        return self._relations[node.unique_id]

    def render(self, node: Node, now: datetime | None, *, incremental: bool) -> Rendering:
        self._rendering.statements = statements = list[str]()
        self._rendering.now = now
        try:
            with without_values():
                sql, relations = render(
                    self.session, node, self.test_target, now, incremental=incremental
                )
        finally:
            self._rendering.statements = None
            # dbt wraps the refusal of `vet` in errors of its own.
            if not all(map(self.only_reads, statements)):
                raise NoTest("it runs a statement other than select while it renders")
        return Rendering(sql, relations, statements)

    def vet(self, sql: str) -> str:
        """Note each statement of the project's, stop one that could write, and freeze its clock."""
        if (statements := getattr(self._rendering, "statements", None)) is None:
            return sql
        statements.append(sql)
        if not self.only_reads(sql):
            raise UnderstudyError("Refused.")
        if now := self._rendering.now:
            sql = re.sub(r"(?i)\bcurrent_date\b(\(\))?", f"cast('{now.date()}' as date)", sql)
            sql = re.sub(
                r"(?i)\bcurrent_timestamp\b(\(\))?|\bnow\(\)", f"cast('{now}' as timestamp)", sql
            )
        return sql

    def only_reads(self, sql: str) -> bool:
        try:
            tokens = self.dialect.tokenize(sql)
        except TokenError:
            return False
        kinds = [token.token_type for token in tokens]
        openings = [
            token.text.lower()
            for token, before in zip(tokens, [TokenType.SEMICOLON, *kinds], strict=False)
            if before == TokenType.SEMICOLON
        ]
        return _WRITES.isdisjoint(kinds) and _READS.issuperset(openings)


@contextmanager
def without_values() -> Iterator[None]:
    """Databases quote the value that they stumble on, so only the kind of error may be told."""
    try:
        yield
    except Exception as error:
        found = _KINDS_OF_ERROR.search(str(error))
        raise QueryFailed(found[0] if found else "a database error") from None
