"""`understudy test --watch`, as a process of its own."""

import json
import queue
import signal
import subprocess
import sys
import threading
from functools import partial

from cases.case import expect, mock
from harness.project import unit_test

FILES = {
    "macros/factor.sql": "{% macro factor() %}2{% endmacro %}",
    "models/orders.sql": "select 1 as id",
    "models/doubled.sql": "select id * {{ factor() }} as id from {{ ref('orders') }}",
    "models/other.sql": "select 1 as id",
    "seeds/fixtures/one.csv": "id\n1\n",
    "tests/on_doubled.sql": unit_test("doubled", mock("orders", "id\n2"), expect("id\n4")),
    "tests/on_other.sql": unit_test("other", expect(fixture="one")),
}


def test_each_save_reruns_just_the_tests_that_it_affects(new_project):
    project = new_project("duckdb", FILES)
    command = [
        sys.executable,
        "-m",
        "dbt_understudy",
        "test",
        "--watch",
        "--json",
        *project.location,
    ]
    # A shell starts its background jobs with Ctrl-C ignored, and children inherit that.
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    watcher = subprocess.Popen(
        command, preexec_fn=hear_ctrl_c, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    lines = queue.Queue()
    threading.Thread(target=lambda: list(map(lines.put, watcher.stdout)), daemon=True).start()

    def after(files):
        """Saves, and returns the statuses of the run that follows, or its error."""
        project.write(files)
        said = list(iter(lambda: lines.get(timeout=120), "Watching for changes. Ctrl-C stops.\n"))
        runs = [json.loads(line) for line in said if line.startswith("{")]
        return (
            {test["name"]: test["status"] for test in runs[0]["tests"]} if runs else "".join(said)
        )

    try:
        assert after({}) == {"on_doubled": "pass", "on_other": "pass"}
        assert project.sql("select 1") == [(1,)], "the DuckDB file is free while idle"
        assert after({"macros/factor.sql": "{% macro factor() %}3{% endmacro %}"}) == {
            "on_doubled": "fail"
        }
        assert after({"seeds/fixtures/one.csv": "id\n2\n"}) == {"on_other": "fail"}
        assert "models/other.sql" in after({"models/other.sql": "select {{ oops"})
        assert after({"models/other.sql": "select 2 as id"}) == {"on_other": "pass"}
        assert after({"models/orders.sql": "select 1 as renamed"}) == {"on_doubled": "error"}
        assert after({"tests/on_doubled.sql": unit_test("orders", expect("renamed\n1"))}) == {
            "on_doubled": "pass"
        }
        assert "No test is affected" in after({"models/new.sql": "select 1 as id"})
    finally:
        watcher.send_signal(signal.SIGINT)
    assert watcher.wait(timeout=60) == 0
