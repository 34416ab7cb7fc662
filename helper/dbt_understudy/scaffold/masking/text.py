"""Stand-ins for text. Equal stays equal, also under `lower` and `trim`; distinct stays distinct."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+")
_ADDRESS = re.compile(r"([0-9]{1,3}\.){3}[0-9]{1,3}")
_LETTER = rf"[^{re.escape(string.punctuation)}0-9 \t\r\n]"
_RUN = re.compile(rf"[0-9]+|{_LETTER}+")
# In a regular expression or a date format, these letters do not stand for themselves.
_NOT_LITERAL = re.compile(r"\\[a-zA-Z]|\[[^\]]*\]|\{[\d,]*\}|%[a-zA-Z](?![a-zA-Z%]|$)")


@dataclass
class Wish:
    """What the columns that hold a value ask of its stand-in."""

    stem: str
    shaped: bool = False
    length: int | None = None


def canonical(text: str) -> str:
    return text.strip().lower()


class TextMask:
    def __init__(self, patterns: Iterable[str], is_public: Callable[[str], bool]) -> None:
        """`patterns` are what the model searches for. A stand-in is never a public value."""
        self._is_public = is_public
        self._wishes: dict[str, Wish] = {}
        self._spellings: dict[str, None] = {}
        self._runs: dict[str, str] = {}
        self._serials: Counter[object] = Counter()

        kept, initials = set(), set()
        for pattern in patterns:
            for piece in re.findall(rf"(?:{_LETTER}|[0-9])+", _NOT_LITERAL.sub(" ", pattern)):
                anywhere = len(piece) > 1 or f"%{piece}%" in pattern
                kept |= {re.escape(piece)} if anywhere else {f"^{piece}", f"{piece}$"}
                initials.add(piece[0].lower())
        longest_first = sorted(kept, key=lambda piece: (-len(piece), piece))
        self._kept = re.compile(f"({'|'.join(longest_first) or '(?!)'})", re.IGNORECASE)
        # A stand-in must not come to match a pattern that its value did not.
        unused = [letter for letter in string.ascii_lowercase if letter not in initials]
        self._alphabet = unused if len(unused) > 1 else list(string.ascii_lowercase)

    def add(self, text: str, wish: Wish) -> None:
        self._spellings[text] = None
        known = self._wishes.setdefault(canonical(text), wish)
        known.shaped |= wish.shaped
        known.length = min(filter(None, [known.length, wish.length]), default=None)

    def replacements(self) -> dict[str, str]:
        stems = defaultdict(list)
        for value, wish in self._wishes.items():
            stems[wish.stem].append(value)
        plain: dict[str, str] = {}
        taken = set(self._wishes)
        for stem, values in stems.items():
            # Numbers follow the values' order, which `order by` and `max` then find unchanged.
            ranks = {value: rank for rank, value in enumerate(sorted(values), 1)}
            for value in values:
                number = f"{ranks[value]:0{len(str(len(values)))}}"
                wanted = self._stand_in(value, stem, number)
                # With nothing but what the model spells and punctuation, there is nothing to hide.
                is_bare = (
                    wanted == value
                    and self._kept.search(value)
                    and not _RUN.search(self._kept.sub("", value))
                )
                plain[value] = value if is_bare else self._unused(wanted, taken)
        found: dict[str, str] = {}
        taken = set()
        for text in self._spellings:
            found[text] = _respelt(plain[canonical(text)], text, taken)
        return found

    def _stand_in(self, value: str, stem: str, number: str) -> str:
        wish = self._wishes[value]
        if _UUID.fullmatch(value):
            return f"00000000-0000-4000-8000-{self._serial('uuid'):012}"
        if _ADDRESS.fullmatch(value):
            serial = self._serial("address")
            return f"10.0.{serial // 250}.{serial % 250}"
        readable = f"{stem}_{number}" + ("@example.com" if _EMAIL.fullmatch(value) else "")
        too_long = wish.length is not None and len(readable) > wish.length
        if too_long or ((wish.shaped or _NUMBER.fullmatch(value)) and _RUN.search(value)):
            pieces = self._kept.split(value)
            return "".join(
                piece if place % 2 else _RUN.sub(lambda run: self._run(run[0]), piece)
                for place, piece in enumerate(pieces)
            )
        return readable

    def _run(self, run: str) -> str:
        """A word or a number of the same length, the same wherever that one occurs."""
        if run not in self._runs:
            digits = run[0] in string.digits
            serial = self._serial((digits, len(run)))
            if digits:
                self._runs[run] = str((10 ** (len(run) - 1) + serial) % 10 ** len(run)).zfill(
                    len(run)
                )
            else:
                letters = ""
                while serial or len(letters) < len(run):
                    serial, place = divmod(serial, len(self._alphabet))
                    letters = self._alphabet[place] + letters
                self._runs[run] = letters
        return self._runs[run]

    def _serial(self, kind: object) -> int:
        self._serials[kind] += 1
        return self._serials[kind]

    def _unused(self, wanted: str, taken: set[str]) -> str:
        """`wanted` or, if that is a real value or another's stand-in, the next one like it."""
        alphabet = string.digits if wanted[-1] in string.digits else "".join(self._alphabet)
        for attempt in count():
            ending, rest = "", attempt
            while rest:
                rest, place = divmod(rest - 1, len(alphabet))
                ending += alphabet[place]
            found = wanted[: max(0, len(wanted) - len(ending))] + ending
            if found not in taken and not self._is_public(found):
                break
        taken.add(found)
        return found


def _respelt(plain: str, original: str, taken: set[str]) -> str:
    """`plain` with the case and the padding of `original`."""
    core = original.strip()
    if len(core) == len(plain):
        cased = "".join(
            new.upper() if old.isupper() else new for old, new in zip(core, plain, strict=True)
        )
    else:
        cased = (
            plain.upper()
            if core.isupper()
            else plain
            if core == core.lower()
            else plain.capitalize()
        )
    found = original.replace(core, cased)
    for place in range(len(found)):
        if found not in taken:
            break
        found = found[:place] + found[place].swapcase() + found[place + 1 :]
    taken.add(found)
    return found
