"""A splice changes one value, and keeps every comment, in YAML of any style."""

import random

import pytest
import yaml

from dbt_understudy.init.yaml_text import with_entry, with_item

STYLES = [
    "",
    "# only a comment",
    "a:\n",
    "a: ~  # note\nz: 1",
    "a: {}  # note\n",
    "a: {b: []}\n",
    "{a: {b: [x]}}",
    "---\na:\n  b:  # note\n  z: 1\n",
    "a:\n    z: |\n        text\n\n# note\nz: 1\n",
    "a:\n  b: >\n    folded\n    text\n  z: 1  # note\n",
    "a:\n  b:\n  - x  # note\n  - k: 1\n    l: 2\n\n  # other\n  z: 1\n",
    "a:\n  b:\n    sql: x\n    transaction: false\n",
    "y: &y 1\na:\n  z: *y\n# note\n",
    "'a':\r\n  \"b\": [x,\r\n    y]  # note\r\n",
]


@pytest.mark.parametrize("text", STYLES)
@pytest.mark.parametrize("first", [False, True])
def test_an_item_is_added(text, first):
    before = ((yaml.safe_load(text) or {}).get("a") or {}).get("b") or []
    before = before if isinstance(before, list) else [before]
    item = {"git": "a: b # c"}
    changed = with_item(text, ["a", "b"], item, first=first)
    assert yaml.safe_load(changed)["a"]["b"] == ([item, *before] if first else [*before, item])
    assert changed.count("# note") == text.count("# note")


@pytest.mark.parametrize("seed", range(60))
def test_an_entry_is_added_to_any_dump(seed):
    rng = random.Random(seed)

    def tree(depth):
        leaves = [1, "no", "two\nlines\n", None, ["x", {"k": "v"}]]
        keys = rng.sample("abcd", rng.randint(1, 3))
        return {key: tree(depth - 1) if depth else copy_of(rng.choice(leaves)) for key in keys}

    def copy_of(value):
        return yaml.safe_load(yaml.safe_dump(value))

    data, path = tree(2), [*rng.choices("abcd", k=2), "new"]
    style = {"default_flow_style": rng.choice([True, False, None]), "indent": rng.choice([2, 4])}
    text = yaml.safe_dump(data, default_style=rng.choice([None, '"', "|"]), **style)
    data.setdefault(path[0], {}).setdefault(path[1], {})["new"] = "{{ on }}"
    assert yaml.safe_load(with_entry(text, path, "{{ on }}")) == data
