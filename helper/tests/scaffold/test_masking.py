"""Seeded properties of the stand-ins."""

import random
import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import combinations

import pytest

from dbt_understudy.scaffold.masking.moments import read_moment, replace_moments
from dbt_understudy.scaffold.masking.numbers import ranked, spread
from dbt_understudy.scaffold.masking.policy import sounds_like_id, sounds_personal
from dbt_understudy.scaffold.masking.text import TextMask, Wish, canonical

SEEDS = range(10)


def masked(values, *, shaped, patterns=(), length=None):
    mask = TextMask(patterns, lambda text: False)
    for value in values:
        mask.add(value, Wish("name", shaped, length))
    return mask.replacements()


def sign(a, b):
    return (a > b) - (a < b)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shaped", [False, True])
def test_text_keeps_equality_and_nothing_else(seed, shaped):
    rng = random.Random(seed)
    pieces = ["Secret", "secret", "SECRET", "hidden", "Ünï", "秘密", "42", "7", " ", "-", "@", "."]
    values = {"".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(40)}
    new = masked(sorted(value for value in values if value.strip()), shaped=shaped)
    assert len(set(new.values())) == len(new)
    for a, b in combinations(new, 2):
        assert (canonical(a) == canonical(b)) == (canonical(new[a]) == canonical(new[b]))
    assert not re.search("secret|hidden|ünï|秘|密", " ".join(new.values()).lower())


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("pattern", ["%@corp.example", "gift%", "a%", "%x%", "__-%", "%card_9%"])
def test_like_gives_the_same_answer(seed, pattern):
    rng = random.Random(seed)
    pieces = ["gift", "card", "a", "x", "9", "-", "_", "bob", "@corp.example", "@mail.example"]
    values = sorted(
        {
            "".join(rng.choices(pieces, k=rng.randint(2, 4))) + rng.choice(["", "zz"])
            for _ in range(10)
        }
    )
    like = re.compile(re.escape(pattern).replace("%", ".*").replace("_", "."))
    for old, new in masked(
        [v for v in values if re.search("[a-z0-9]", v)], shaped=True, patterns=[pattern]
    ).items():
        assert bool(like.fullmatch(old)) == bool(like.fullmatch(new)), (old, new)


def test_a_stand_in_does_not_depend_on_its_value():
    assert list(masked(["Ann", "Bob"], shaped=False).values()) == ["Name_1", "Name_2"]
    assert list(masked(["Eve", "Zoe"], shaped=False).values()) == ["Name_1", "Name_2"]
    assert masked(["ann@a.org"], shaped=False) == {"ann@a.org": "name_1@example.com"}


def test_a_stand_in_fits_its_column():
    assert {len(text) for text in masked(["US", "GB", "DE"], shaped=False, length=2).values()} == {
        2
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_numbers_keep_their_order_and_their_side_of_each_constant(seed):
    rng = random.Random(seed)
    scale = rng.choice([1, 100])
    values = {Decimal(rng.randint(-300, 300)) / scale for _ in range(40)}
    fences = {Decimal(rng.randint(-300, 300)) / scale for _ in range(3)}
    new = ranked(values, fences)
    for a, b in combinations(values | fences, 2):
        assert sign(a, b) == sign(new[a], new[b])
    assert all(new[fence] == fence for fence in fences)
    assert all(new[value] * scale % 1 == 0 for value in values)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("by_month", [False, True])
def test_days_keep_their_order_and_their_side_of_each_constant(seed, by_month):
    rng = random.Random(seed)
    days = [date(2024, 1, 1) + timedelta(days=rng.randrange(90)) for _ in range(rng.randint(4, 80))]
    fences = days[: rng.randrange(3)]
    new = spread([*days, date.max, date.min], fences, by_month=by_month)
    for a, b in combinations(days, 2):
        assert sign(a, b) == sign(new[a], new[b])
    assert all(new[fence] == fence for fence in fences)
    assert not by_month or all(new[day].month == day.month for day in days)


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("2024-02-29T23:59:58Z", "%Y-%m-%dT%H:%M:%SZ"),
        ("2024-02-29 23:59:58.123+05:30", "%Y-%m-%d %H:%M:%S.%f%z"),
        ("29/02/2024", "%d/%m/%Y"),
        ("23:59", "%H:%M"),
    ],
)
def test_a_date_as_text_stays_one(text, spelling):
    moments = {text: read_moment(text, ["%d/%m/%Y"])}
    new = replace_moments(moments, [], by_month=True)[text]
    assert datetime.strptime(new, spelling) != datetime.strptime(text, spelling)


def test_names_that_mark_a_column():
    personal = ["date_of_birth", "DOB", "mobilePhone", "card_last4", "base_salary", "lat", "zip"]
    assert all(map(sounds_personal, personal))
    assert not any(map(sounds_personal, ["latest", "discarded", "amount", "page", "shipped_at"]))
    assert all(map(sounds_like_id, ["id", "customerId", "ORDER_KEY"]))
    assert not any(map(sounds_like_id, ["paid", "date_key", "valid"]))
