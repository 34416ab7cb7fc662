"""Random pairs of tables, against the same counts made in plain Python."""

import random
from collections import Counter, defaultdict

VALUES = {
    "int": [0, 1, 11, -1, 2, 3, 4, 5],
    "text": ["", "null", "=", "a", "a ", "A", "é", "1"],
    "decimal(9,4)": ["0.0001", "0.0004", "12.5", "-12.5"],
    "float8": ["0.5", "-0.5", "1e-9", "1e30"],
    "date": ["2024-02-28", "2024-02-29", "1999-12-31"],
    "boolean": ["true", "false"],
    "json": ["{}", "[]", '{"a": 1}', "null"],
}


def random_case(seed):
    """Types, the key's size, and two lists of rows. Keys may be NULL or repeated, or absent."""
    chance = random.Random(seed)
    types = chance.choices(list(VALUES), k=chance.randint(3, 5))
    key_size, nulls = seed % 4, [None] * chance.randint(0, 1)

    def cell(position):
        return chance.choice(VALUES[types[position]] + (nulls if position < key_size else [None]))

    def fresh(count):
        return [tuple(map(cell, range(len(types)))) for _ in range(count)]

    old = fresh(chance.randint(0, 25))
    new = [
        tuple(cell(i) if chance.random() < 0.15 else it for i, it in enumerate(row))
        for row in old
        if chance.random() < 0.9
    ] + fresh(chance.randint(0, 3))
    if key_size and chance.random() < 0.6:
        old, new = (list({row[:key_size]: row for row in side}.values()) for side in (old, new))
    return types, key_size, old, new


def select(types, rows):
    def literals(row):
        texts = ("null" if it is None else f"'{it}'" for it in row)
        return ", ".join(
            f"cast({text} as {type_})" for text, type_ in zip(texts, types, strict=True)
        )

    values = ", ".join(f"({literals(row)})" for row in rows or [[None] * len(types)])
    names = ", ".join(f"x{i}" for i in range(len(types)))
    return f"select * from (values {values}) t ({names}) where {bool(rows)}"


def expected(types, key_size, old, new):
    groups = defaultdict(lambda: ([], []))
    for side, rows in enumerate((old, new)):
        for row in rows:
            groups[row[:key_size]][side].append(row)
    removed = added = changed = unchanged = 0
    changes = {f"x{i}": 0 for i in range(key_size, len(types))}
    for before, after in groups.values():
        if key_size and len(before) == len(after) == 1 and before != after:
            changed += 1
            for i in range(key_size, len(types)):
                changes[f"x{i}"] += before[0][i] != after[0][i]
        else:
            removed += (Counter(before) - Counter(after)).total()
            added += (Counter(after) - Counter(before)).total()
            unchanged += (Counter(after) & Counter(before)).total()

    def sides(one, two):
        return {"dataset1": one, "dataset2": two}

    duplicates = (sum(len(it[side]) > 1 for it in groups.values() if key_size) for side in (0, 1))
    return {
        "rows": {
            "total": sides(len(old), len(new)),
            "exclusive": sides(removed, added),
            "updated": changed,
            "unchanged": unchanged,
        },
        "stats": {"diffCounts": changes},
        "duplicateKeys": sides(*duplicates),
    }


def test_counts_match_plain_python(tables_project, diff_json, engine):
    cases = {f"seed_{seed}": random_case(seed) for seed in range(40)}
    tables = {
        name: (
            select(types, old),
            select(types, new),
            {"config": {"meta": {"primary-key": [f"x{i}" for i in range(key_size)]}}},
        )
        for name, (types, key_size, old, new) in cases.items()
    }
    status, diffs = diff_json(tables_project(engine, tables), "--select", "shop", "--limit", 3)
    assert status == 1
    for name, case in cases.items():
        summary, samples = diffs[name]["summary"], diffs[name]["rows"]["diff"]
        assert summary == expected(*case), name
        assert len(samples) == min(3, summary["rows"]["updated"]), name
        assert all(any(cell["isDiff"] for cell in row.values()) for row in samples), name
