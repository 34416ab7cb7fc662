"""Masks the sampled rows of all inputs together, so that keys still meet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal, InvalidOperation
from itertools import count
from zoneinfo import available_timezones

from sqlglot import Dialect

from dbt_understudy.scaffold.analysis.query import type_of
from dbt_understudy.scaffold.analysis.usage import Usage
from dbt_understudy.scaffold.facts import Facts
from dbt_understudy.scaffold.inputs import NUMERIC, TEMPORAL, Cell, Field, Input, Settings, Table
from dbt_understudy.scaffold.masking.leaves import Place, Visit, kind_of, visit_cell
from dbt_understudy.scaffold.masking.moments import Moment, read_moment, replace_moments
from dbt_understudy.scaffold.masking.numbers import ranked
from dbt_understudy.scaffold.masking.policy import Policy, sounds_like_id, sounds_personal, words_in
from dbt_understudy.scaffold.masking.text import TextMask, Wish, canonical

type Rows = dict[Input, list[tuple[Cell, ...]]]

_ENUM = re.compile(r"(?i)\benum\((?:'(?:[^']|'')*'|[, ])*\)")
# Types outside `column_type`'s kinds that hold only numbers or times.
_TEXTLESS = re.compile(
    r"(?i)(money|oid|(var)?bit( varying)?|time ?(tz|with time zone)|\w+range)(\(\d+\))?"
)
_SQL_WORDS = ("", "true", "false")


@dataclass(frozen=True)
class Masked:
    tables: dict[Input, Table]
    #: The names of the columns that still hold production's values.
    real: dict[Input, list[str]]


class Masker:
    """Visits every value twice: to gather those of each treatment, then to replace them."""

    def __init__(
        self,
        usage: Usage,
        facts: Facts,
        settings: Settings,
        dialect: Dialect,
        text_type: str,
        now: datetime | None,
    ) -> None:
        self.usage, self.facts, self.dialect = usage, facts, dialect
        self.text_type, self.now = text_type, now
        self.policy = Policy(usage, facts, settings)

        patterns = sorted(usage.patterns)
        self._formats = [each for each in patterns if re.search("%[Yy]", each)]
        # A constant may itself have come from production, by way of `run_query`.
        self._text = TextMask(filter(facts.has_words_of, patterns), self._is_public)
        self._kept: set[str] = set()
        self._found: dict[str, dict[str, None]] = defaultdict(dict)
        self._holders: dict[str, set[Field]] = defaultdict(set)

    def mask(self, rows: Rows) -> Masked:
        for each, names in self.usage.reads.items():
            for place, name in enumerate(names):
                if Field(each, name) in self.policy.kept:
                    self._kept |= {canonical(row[place] or "") for row in rows[each]}
        self._visit(rows, self._gather)
        new = {treatment: self._replacements(treatment) for treatment in list(self._found)}
        flips = count()

        def replace(value: str, place: Place) -> str:
            treatment = self._treatment(value, place)
            if treatment == "flag":
                return "true" if next(flips) % 3 else "false"
            return new[treatment][value]

        tables = self._visit(rows, replace)
        return Masked(tables, {each: list(self._real_columns(each)) for each in tables})

    def _real_columns(self, each: Input) -> Iterator[str]:
        for field in (Field(each, name) for name in self.usage.reads[each]):
            if field in self._holders["real"] or field in self.policy.kept:
                yield field.column.name
            elif field in self._holders["month"]:
                yield f"{field.column.name} (its month)"

    def type_of(self, field: Field, cells: list[Cell]) -> str:
        """The type to record. An enum's labels are production's text, so it becomes text."""
        column = field.column
        if field in self.policy.kept:
            return column.type
        item = column.type.rstrip("[]")
        declared = type_of(item, self.dialect)
        is_foreign = column.kind == "other" or (
            column.kind == "nested" and declared.this.name in ("UNKNOWN", "USERDEFINED")
        )
        is_composite = any(re.match(r'\[*\{\s*"', cell or "") for cell in cells)
        if is_foreign and not (
            is_composite or self._is_textless(field) or kind_of(declared) == "inet"
        ):
            return self.text_type + column.type[len(item) :]
        return _ENUM.sub(
            lambda enum: (
                enum[0]
                if all(map(self.facts.spells, re.findall(r"'((?:[^']|'')*)'", enum[0])))
                else self.text_type
            ),
            column.type,
        )

    def _is_textless(self, field: Field) -> bool:
        return bool(_TEXTLESS.fullmatch(field.column.type)) and field not in self.policy.personal

    def _visit(self, rows: Rows, visit: Visit) -> dict[Input, Table]:
        tables = {}
        for each, names in self.usage.reads.items():
            table, columns = Table({}), []
            for place, name in enumerate(names):
                field, cells = Field(each, name), [row[place] for row in rows[each]]
                table.types[field.column.name] = self.type_of(field, cells)
                if field not in self.policy.kept:
                    declared = type_of(field.column.type, self.dialect)
                    start = Place(
                        field, "inet" if kind_of(declared) == "inet" else field.column.kind
                    )
                    cells = [
                        c if c is None else visit_cell(c, start, declared, visit) for c in cells
                    ]
                columns.append(cells)
            table.rows = [list(row) for row in zip(*columns, strict=True)]
            tables[each] = table
        return tables

    def _is_public(self, text: str) -> bool:
        return canonical(text) in _SQL_WORDS or self.facts.spells(text)

    def _treatment(self, value: str, place: Place) -> str:
        field, kind, policy = place.field, place.kind, self.policy
        personal = field in policy.personal or any(map(sounds_personal, place.path))
        personal |= any(key.lower() in self.facts.personal for key in place.path)
        is_id = sounds_like_id(place.path[-1]) if place.path else field in policy.identifiers
        if kind == "boolean":
            return "flag" if field in policy.marked else "real"
        if kind in NUMERIC:
            # Nothing says what a number in JSON is, unless the project names its key.
            personal |= place.untyped and not (
                place.path and self.facts.has_words_of(place.path[-1])
            )
            number = _number(value)
            if number is None or not (is_id or personal):
                return "real"
            if is_id and number == number.to_integral_value():
                return "id"
            return "whole" if kind == "integer" else "fraction" if personal else "real"
        if kind in (*TEMPORAL, "time"):
            if not personal or "infinity" in value:
                return "real"
            return "moment" if read_moment(value) else "odd moment"
        if kind == "interval":
            return "interval" if personal else "real"
        if kind in ("binary", "inet"):
            return kind
        if self._is_textless(field):
            return "real"
        if self._is_public(value) or (canonical(value) in self._kept and not personal):
            return "public"
        if kind == "key" and value.lower() in self.facts.words:
            return "public"
        if is_id and re.fullmatch(r"[1-9][0-9]{0,37}", value):
            return "id"
        if read_moment(value, self._formats if field in self.policy.parsed else ()):
            # A model that parses a date may group it by month, or hold it against the clock.
            return "month" if field in policy.parsed and not personal else "moment"
        if field in self.policy.parsed and "/" in value and value in available_timezones():
            return "zone"
        return "text"

    def _gather(self, value: str, place: Place) -> str:
        treatment, field = self._treatment(value, place), place.field
        self._found[treatment][value] = None
        self._holders[treatment].add(field)
        if treatment == "text":
            stem = "key" if place.kind == "key" else "_".join(words_in(field.column.name)) or "text"
            shaped = field in self.policy.parsed and place.kind != "key"
            self._text.add(value, Wish(stem, shaped, field.column.length))
        return value

    def _replacements(self, treatment: str) -> dict[str, str]:
        values = list(self._found[treatment])
        holders = self._holders[treatment]
        bounds = {
            bound
            for field in holders
            for bound in self.usage.bounds.get(field, ())
            if self.facts.has_words_of(bound)
        }
        match treatment:
            case "text":
                return self._text.replacements()
            case "id" | "whole" | "fraction":
                fences = {number for bound in bounds if (number := _number(bound)) is not None}
                if treatment == "id":
                    fences |= {Decimal(value) for value in values if value in self._kept}
                for field in holders:  # A stand-in must fit its column.
                    if size := re.search(r"\((\d+), ?(\d+)\)", field.column.type):
                        fences.add(Decimal(10) ** (int(size[1]) - int(size[2])))
                new = ranked(map(Decimal, values), fences)
                return {value: f"{new[Decimal(value)].normalize():f}" for value in values}
            case "moment" | "month":
                moments: dict[str, Moment] = {
                    value: moment
                    for value in values
                    if (moment := read_moment(value, self._formats))
                }
                return replace_moments(moments, self._days(bounds), by_month=treatment != "moment")
            case "real" | "public" | "flag":
                return {value: value for value in values}
        dress = {
            "interval": "{} days",
            "binary": "bb{:06}",  # Valid as text, hex and base64, whichever the warehouse reads.
            "inet": "2001:db8::{}",
            "odd moment": "19{:02}-01-01",
        }
        if treatment == "zone":
            zones = sorted(available_timezones() - set(values))
            return dict(
                zip(
                    values,
                    [z for z in zones if z.startswith(("Etc/GMT+", "Pacific/"))] * 20,
                    strict=False,
                )
            )
        return {value: dress[treatment].format(n) for n, value in enumerate(values, 1)}

    def _days(self, bounds: set[str]) -> set[date]:
        """The days at which the model's answer may change: its dates, and spans before now."""
        days = {moment.day for bound in bounds if (moment := read_moment(bound)) and moment.day}
        if self.now is None:
            return days
        today = self.now.date()
        for span in (abs(int(n)) for bound in bounds for n in re.findall(r"^-?\d{1,5}\b", bound)):
            days.add(today - timedelta(days=span))
            with suppress(ValueError):
                days.add(today.replace(year=today.year - span))
        return days | {today}


def _number(text: str) -> Decimal | None:
    with suppress(InvalidOperation):
        return number if (number := Decimal(text)).is_finite() else None
    return None
