"""`understudy scaffold` against `dbt run` of the same model as a table, on large inputs.

Arguments, if any, name the engines to measure.
"""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.timing import markdown_table, program, side_by_side, timed
from harness import Project, warehouses

LARGEST = {"postgres": 1_000_000, "duckdb": 10_000_000}

#: Each table's share of the largest, and its columns, of the row's number `i`.
#: Keys reach a little beyond their parent table, so that some rows match nothing.
TABLES = {
    "customers": (
        20,
        "i as customer_id, 'user' || i || '@mail.example' as email, 'region ' || i % 7 as region",
    ),
    "orders": (
        3,
        "i as order_id, (i * 7919) % {customers} as customer_id,"
        " case when i % 100000 = 77 then 'lost' when i % 11 = 0 then 'void'"
        " else 'done' end as status,"
        " timestamp '2023-01-01' + (i % 700000) * interval '1 minute' as ordered_at",
    ),
    "items": (
        1,
        "i as item_id, (i * 104729) % {orders} as order_id, i % 5 as quantity,"
        " cast((i % 9000) / 100.0 as decimal(12, 2)) as price, md5(cast(i as text)) as note",
    ),
}
MODELS = {
    "order_totals": """
        with totals as (
            select order_id, sum(quantity * price) as total, count(*) as lines
            from {{ source('raw', 'items') }} where quantity > 0 group by order_id
        )
        select o.order_id, c.email, o.ordered_at, t.lines, coalesce(t.total, 0) as total,
            case when o.status = 'lost' then 'claim'
                when t.total >= 300 then 'large' else 'small' end as kind
        from {{ source('raw', 'orders') }} o
        join {{ source('raw', 'customers') }} c on o.customer_id = c.customer_id
        left join totals t on o.order_id = t.order_id
        where o.status <> 'void'
    """,
    "region_months": """
        select c.region, date_trunc('month', o.ordered_at) as month,
            sum(i.quantity * i.price) as revenue,
            count(distinct o.customer_id) as buyers,
            sum(case when o.status = 'lost' then i.price else 0 end) as claims
        from {{ source('raw', 'items') }} i
        join {{ source('raw', 'orders') }} o on i.order_id = o.order_id
        join {{ source('raw', 'customers') }} c on o.customer_id = c.customer_id
        where o.status <> 'void'
        group by 1, 2
    """,
    "dearest_items": """
        with ranked as (
            select *,
                row_number() over (partition by order_id order by price desc, item_id) as place
            from {{ source('raw', 'items') }}
        )
        select r.item_id, r.price, o.order_id, c.email, o.status = 'lost' as is_lost
        from ranked r
        join {{ source('raw', 'orders') }} o on r.order_id = o.order_id
        left join {{ source('raw', 'customers') }} c on o.customer_id = c.customer_id
        where r.place = 1
    """,
}


def project_of(root: Path, warehouse: Any, size: int) -> Project:
    tables = [
        {"name": name, "columns": [{"name": f"{name[:-1]}_id", "data_tests": ["unique"]}]}
        for name in TABLES
    ]
    files: dict[str, Any] = {f"models/{name}.sql": sql for name, sql in MODELS.items()}
    files["models/sources.yml"] = {"sources": [{"name": "raw", "tables": tables}]}
    project = Project(root, warehouse, files, config={"models": {"+materialized": "table"}})
    project.sql("create schema raw")
    for name, (share, columns) in TABLES.items():
        numbers = f"generate_series(cast(1 as bigint), {size // share}) as numbers (i)"
        columns = columns.format(customers=size // 19, orders=size // 3 + 50)
        project.sql(f"create table raw.{name} as select {columns} from {numbers}")
    project.sql("analyze")
    return project


def measure(project: Project, model: str, rounds: int) -> tuple[float, float, float]:
    """Seconds of `dbt run`, seconds of scaffold, and scaffold's peak megabytes."""
    peaks = []

    def run() -> float:
        return timed([program("dbt"), "run", "--select", model], project.root).seconds

    def scaffold() -> float:
        timing = timed([program("understudy"), "scaffold", "-s", model, "--force"], project.root)
        if "1 written" not in timing.output or "keys alone" in timing.output:
            raise RuntimeError(timing.output)
        peaks.append(timing.peak_megabytes)
        return timing.seconds

    seconds = side_by_side({"run": run, "scaffold": scaffold}, rounds)
    return seconds["run"], seconds["scaffold"], max(peaks)


def main() -> None:
    lines = []
    for engine in sys.argv[1:] or LARGEST:
        with ExitStack() as stack:
            port = (
                stack.enter_context(warehouses.postgres_server()) if engine == "postgres" else None
            )
            for size, models in ((10_000, list(MODELS)[:1]), (LARGEST[engine], list(MODELS))):
                root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                warehouse = warehouses.Postgres(port) if port else warehouses.DuckDB(root)
                project = project_of(root, warehouse, size)
                timed([program("dbt"), "parse"], root)
                for model in models:
                    run, scaffold, peak = measure(project, model, rounds=1)
                    rare = (root / f"seeds/fixtures/{model}/{model}__raw_orders.csv").read_text()
                    lines.append(
                        [engine, f"{size:,}", model, f"{run:.1f}", f"{scaffold:.1f}",
                         f"{scaffold / run:.1f}x", f"{peak:.0f}", "yes" if "lost" in rare else "no"]
                    )  # fmt: skip
    header = [
        "Engine",
        "Largest input",
        "Model",
        "dbt run, s",
        "scaffold, s",
        "Ratio",
        "Peak MB",
        "Rare row found",
    ]
    print(markdown_table(header, lines))


if __name__ == "__main__":
    main()
