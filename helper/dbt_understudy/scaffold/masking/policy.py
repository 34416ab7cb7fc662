"""Which columns are kept, which are personal, and which are identifiers."""

import re
from collections.abc import Callable, Iterable

from dbt_understudy.scaffold.analysis.usage import Usage
from dbt_understudy.scaffold.facts import Facts, is_personal
from dbt_understudy.scaffold.inputs import Field, Settings, names_node

_PERSONAL_PARTS = (
    "birth|phone|salar[yi]|passport|latitude|longitude|coord|postcode|postal|zipcode|cardn"
    "|creditcard|socialsec|accountn[ou]|licen[sc]en[ou]|nationalid|taxid|last4|lastfour|payroll"
)
_PERSONAL_WORDS = (
    "dob|bday|born|age|death|mobile|cell|tel|fax|msisdn|imei|card|cc|pan|cvv|cvc|pin|iban|routing"
    "|ssn|tin|wages?|income|compensation|lat|lon|long|lng|geo|gps|location|position|zip|ip"
)


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def sounds_personal(name: str) -> bool:
    words = words_in(name)
    return bool(re.search(_PERSONAL_PARTS, "".join(words))) or any(
        re.fullmatch(_PERSONAL_WORDS, word) for word in words
    )


def sounds_like_id(name: str) -> bool:
    words = words_in(name)
    # A date key, such as 20240131, means something.
    return (
        bool(words) and words[-1] in ("id", "ids", "key", "sk", "fk", "pk") and "date" not in words
    )


def is_named(field: Field, names: Iterable[str]) -> bool:
    """Whether one of `names` is the column's, alone or after its input's. `*` is every column."""
    for name in names:
        owner, _, column = name.rpartition(".")
        if name.lower() == field.column.name.lower() or (
            column.lower() in ("*", field.column.name.lower())
            and (not owner or names_node(owner, field.input.node))
        ):
            return True
    return False


def is_marked(field: Field, facts: Facts, settings: Settings) -> bool:
    """By `--mask`, or by a `pii` tag or meta."""
    return (
        is_named(field, settings.mask)
        or is_personal(field.input.node)
        or field.column.name.lower() in facts.personal
    )


class Policy:
    def __init__(self, usage: Usage, facts: Facts, settings: Settings) -> None:
        self._usage = usage
        self._fields = [Field(each, name) for each, names in usage.reads.items() for name in names]
        #: Marked by the user or the project, whatever its type.
        self.marked = self._joined_with(
            lambda field: (
                is_marked(field, facts, settings)
                or any(name.lower() in facts.personal for name in self._names(field))
            )
        )
        self.personal = self.marked | self._joined_with(
            lambda field: any(map(sounds_personal, self._names(field)))
        )
        self.identifiers = self._joined_with(
            lambda field: (
                sounds_like_id(field.column.name)
                or (field.name in field.input.unique and "date" not in words_in(field.name))
            )
        )
        self.parsed = self._joined_with(usage.parsed.__contains__)
        self.kept = {
            field
            for field in self._fields
            if is_named(field, settings.keep) and not is_named(field, settings.mask)
        }

    def _names(self, field: Field) -> list[str]:
        return [field.column.name, *self._usage.aliases.get(field, ())]

    def _joined_with(self, test: Callable[[Field], bool]) -> set[Field]:
        """The columns that pass, and all that are joined to them: a key has two sides."""
        found = {field for field in self._fields if test(field)}
        pairs = [
            {Field(link.one.input, one), Field(link.other.input, other)}
            for link in self._usage.links
            for one, other in zip(link.one.names, link.other.names, strict=True)
        ]
        while more := [pair for pair in pairs if pair & found and pair - found]:
            found.update(*more)
        return found
