"""`understudy diff` of 10 million rows on a local Spark cluster with two executors.

Spark's own event log says which executor ran each task, and how much it sent to the driver.
An argument, if any, is another number of rows.
"""

import json
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.timing import markdown_table, program, timed
from harness import Project
from harness.engines import spark

#: Of the row's number `i`, and of `d`, which is 1 where the row differs.
VALUES = {
    "quantity": "int(i % 1000 + d)",
    "amount": "cast(i % 100000 / 100 + d as decimal(12, 2))",
    "share": "i / 7 + d",
    "status": "concat('status ', i % 5)",
    "email": "concat('user', i, '@example.com')",
    "day": "date '2020-01-01' + int(i % 1500)",
    "seen": "timestamp_seconds(1577836800 + i)",
}
CHANGED_ONE_IN, MOVED = 500, 1000

SAME = " and ".join(f"a.{name} <=> b.{name}" for name in VALUES)
BY_HAND = f"""
    select count_if(b.id is null), count_if(a.id is null), count_if(a.id = b.id)
    from prod.orders a full outer join dev.orders b on a.id = b.id
    where a.id is null or b.id is null or not ({SAME})"""
KEY_CHECK = "select count(*), count(distinct id) from {}.orders"

type Span = tuple[float, float]


def create_table(schema: str, first: int, rows: int, differs: str) -> str:
    """Rows lie in no order of their key."""
    values = ", ".join(f"{sql} as {name}" for name, sql in VALUES.items())
    return (
        f"create table {schema}.orders as select i * 2654435761 % 4294967296 as id, {values}"
        f" from (select id as i, {differs} as d from range({first}, {first + rows}, 1, 4))"
    )


def measure(folder: Path, rows: int) -> dict[str, Span]:
    """When the command ran, and when the same comparison by hand did."""
    cluster = {
        "spark.master": "local-cluster[2,1,2048]",
        "spark.executor.memory": "2g",
        "spark.sql.shuffle.partitions": "16",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": str(folder / "events"),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    (folder / "events").mkdir()
    with spark.started(cluster) as new_warehouse:
        warehouse = new_warehouse(folder)
        model = {"models/orders.sql": "{{ config(meta={'primary-key': 'id'}) }} select 1 as id"}
        project = Project(folder / "shop", warehouse, model, package=False)
        warehouse.sql("create schema prod; create schema dev")
        warehouse.run(create_table("prod", 0, rows, "0"))
        warehouse.run(create_table("dev", MOVED, rows, f"int(id % {CHANGED_ONE_IN} = 0)"))

        command = [program("understudy"), "diff", "--json", "-s", "orders", "--prod-schema", "prod"]
        start = time.time()
        output = timed([*command, *project.location], project.root, exit_code=1).output
        end = time.time()
        by_hand = warehouse.run(BY_HAND)
        for schema in ("prod", "dev"):
            warehouse.run(KEY_CHECK.format(schema))
        spans = {"understudy diff": (start, end), "By hand": (end, time.time())}

    (line,) = (line for line in output.splitlines() if line.startswith("{"))
    found = json.loads(line)["summary"]["rows"]
    planted = (MOVED, MOVED, len(range(MOVED, rows, CHANGED_ONE_IN)))
    if (*found["exclusive"].values(), found["updated"]) != planted or by_hand != [planted]:
        raise RuntimeError(f"Planted {planted}, but found {found}, and by hand {by_hand}")
    return spans


def work_by_executor(log: Path, span: Span) -> dict[str, Counter[str]]:
    """The sums of the metrics of the tasks that started in `span`."""
    work: dict[str, Counter[str]] = defaultdict(Counter)
    for event in map(json.loads, log.read_text().splitlines()):
        if event["Event"] != "SparkListenerTaskEnd":
            continue
        task, metrics = event["Task Info"], event["Task Metrics"]
        if span[0] <= task["Launch Time"] / 1000 <= span[1]:
            work[task["Executor ID"]].update(
                {
                    "Tasks": 1,
                    "Rows read": metrics["Input Metrics"]["Records Read"],
                    "Rows from shuffles": metrics["Shuffle Read Metrics"]["Total Records Read"],
                    "CPU ms": metrics["Executor CPU Time"] // 10**6,
                    "Bytes to the driver": metrics["Result Size"],
                }
            )
    return work


def main(rows: int = 10_000_000) -> None:
    with tempfile.TemporaryDirectory(prefix="understudy-benchmark-") as folder:
        spans = measure(Path(folder), rows)
        (log,) = Path(folder, "events").glob("app-*")
        lines = []
        for side, (start, end) in spans.items():
            work = work_by_executor(log, (start, end))
            if sorted(work) != ["0", "1"]:
                raise RuntimeError(f"Both executors should have worked, not {sorted(work)}")
            lines += [
                [side, f"{end - start:.0f}", name, *(f"{sum_:,}" for sum_ in work[name].values())]
                for name in sorted(work)
            ]
    print(markdown_table([f"{rows:,} rows a side", "Seconds", "Executor", *work["0"]], lines))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
