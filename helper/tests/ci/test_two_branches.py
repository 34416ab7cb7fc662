"""Two branches of a real repository at once, in processes of their own, on Postgres."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import psycopg2

from dbt_understudy.ci.branch import Branch

#: A model with this hook waits for as long as the test holds the lock.
GATE = "{{ config(pre_hook='select pg_advisory_xact_lock_shared(1)') }}"

CHANGES = {
    "a": {
        "models/orders.sql": "select id, amount from {{ ref('raw_orders') }} where id < 3",
        "models/revenue.sql": GATE
        + """
            {{ config(schema='marts') }}
            select 1 as id, sum(amount) as total from {{ ref('orders') }}
        """,
    },
    "a_b": {"models/customers.sql": GATE + "select 1 as id, cast('Grace' as text) as name"},
}


def start(stack, folder):
    command = [sys.executable, "-m", "dbt_understudy", "ci"]
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


def wait_at_gate(project, processes):
    deadline = time.monotonic() + 120
    waiting = (
        "select count(*) from pg_stat_activity"
        " where wait_event = 'advisory' and datname = current_database()"
    )
    while project.sql(waiting) != [(len(processes),)]:
        for process in processes:
            assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_two_branches_at_once_one_killed_and_repeated(deployed, git, commit, tables, tmp_path):
    project = deployed("postgres")
    commit(project.root)
    for name, files in CHANGES.items():
        git(tmp_path, "clone", project.root, name)
        for path, text in files.items():
            (tmp_path / name / path).write_text(text)
        commit(tmp_path / name, name)
    a, a_b = (Branch(name).schema("dev") for name in CHANGES)

    def production():
        """Its rows, and the identity of each table and of each row's version."""
        return {
            name: project.sql(f"select tableoid, xmin::text, * from {name}")
            for name in tables(project, "prod%")
        }

    before = production()
    settings = project.warehouse.output("dev")
    address = {name: settings[name] for name in ("host", "port", "user", "dbname")}
    with ExitStack() as stack:
        gate = stack.enter_context(closing(psycopg2.connect(**address)))
        gate.cursor().execute("select pg_advisory_xact_lock(1)")
        killed, second = (start(stack, tmp_path / name) for name in CHANGES)
        wait_at_gate(project, [killed, second])
        os.kill(killed.pid, signal.SIGKILL)
        assert tables(project, "z_pr%") == {f"{a}.orders"}
        # What an earlier commit of the branch built, and this one must not read.
        project.sql(f"create table {a}.raw_orders as select 1 as id, 0 as amount")
        first = start(stack, tmp_path / "a")
        gate.rollback()
        for process in (first, second):
            output, _ = process.communicate(timeout=120)
            assert process.returncode == 0, output

    others = {f"{a_b}.customers", f"{a_b}.greetings"}
    assert tables(project, "z_pr%") == {f"{a}.orders", f"{a}_marts.revenue", *others}
    assert project.sql(f"select total from {a}_marts.revenue") == [(30,)]
    one, two = ((tmp_path / name / "target/ci/summary.md").read_text() for name in CHANGES)
    assert "| `orders` | **different** | code changed | 3 → 2 |  | 1 |  |  |" in one
    assert "| `greetings` | **different** | inherits a change | 1 |  |  | 1 |  |" in two
    assert "greetings" not in one
    assert "orders" not in two
    assert git(tmp_path / "a", "status", "--porcelain") == ""

    assert project.understudy("ci", "--cleanup", "--branch", "a").exit_code == 0
    assert tables(project, "z_pr%") == others
    assert project.sql(f"select line from {a_b}.greetings") == [("Hi Grace",)]
    assert production() == before
