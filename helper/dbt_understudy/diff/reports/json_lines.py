"""One model's diff as a line of JSON, in the shape that data-diff wrote."""

import json
from typing import Any

from dbt_understudy.diff.results import Column, ModelDiff, Sample

_KINDS = {
    "boolean": "boolean",
    "date": "date",
    "time": "time",
    "integer": "integer",
    **dict.fromkeys(["timestamp", "timestamptz"], "datetime"),
    **dict.fromkeys(["decimal", "float"], "float"),
    **dict.fromkeys(["text", "enum", "uuid", "json", "nested"], "string"),
}


def as_json(diff: ModelDiff, *, with_rows: bool) -> str:
    """`dataset1` is production. `new`, `cause`, `duplicateKeys` are additions to that shape."""
    where = {
        "model": diff.unique_id,
        "dataset1": diff.old.parts if diff.old else [],
        "dataset2": diff.new.parts,
    }
    if diff.error:
        return json.dumps({"status": "failed", **where, "error": diff.error, "version": "1.0.0"})
    return json.dumps(
        {
            "status": "success",
            "result": "identical" if diff.status == "identical" else "different",
            **where,
            "rows": _rows(diff) if with_rows else None,
            "summary": _summary(diff),
            "columns": _columns(diff),
            "new": diff.is_new,
            "cause": diff.cause,
            "version": "1.1.0",
        }
    )


def _rows(diff: ModelDiff) -> dict[str, Any]:
    def exclusive(mark: str) -> list[dict[str, Any]]:
        return [
            {
                name: {"isPK": name in diff.key, "value": cell}
                for name, cell in zip(diff.compared, sample.cells, strict=True)
            }
            for sample in diff.samples
            if sample.mark == mark
        ]

    def changed(sample: Sample) -> dict[str, Any]:
        return {
            name: {"dataset1": old, "dataset2": new, "isDiff": old != new, "isPK": name in diff.key}
            for name, old, new in zip(diff.compared, sample.was or (), sample.cells, strict=True)
        }

    return {
        "exclusive": _sides(exclusive("-"), exclusive("+")),
        "diff": [changed(sample) for sample in diff.samples if sample.mark == "~"],
    }


def _summary(diff: ModelDiff) -> dict[str, Any]:
    rows = diff.rows
    return {
        "rows": {
            "total": _sides(rows.old, rows.new),
            "exclusive": _sides(rows.removed, rows.added),
            "updated": rows.changed,
            "unchanged": rows.unchanged,
        },
        "stats": {"diffCounts": rows.changes},
        "duplicateKeys": _sides(*rows.duplicate_keys),
    }


def _columns(diff: ModelDiff) -> dict[str, Any]:
    def described(columns: tuple[Column, ...]) -> list[dict[str, str]]:
        return [
            {"name": it.name, "type": it.type, "kind": _KINDS.get(it.kind, "unsupported")}
            for it in columns
        ]

    columns = diff.columns
    return {
        **_sides(described(columns.old), described(columns.new)),
        "primaryKey": diff.key,
        "exclusive": _sides([it.name for it in columns.removed], [it.name for it in columns.added]),
        "typeChanged": [new.name for _, new in columns.retyped],
    }


def _sides(old: object, new: object) -> dict[str, object]:
    return {"dataset1": old, "dataset2": new}
