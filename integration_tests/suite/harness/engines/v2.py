"""dbt v2, from the binary in the `dbt-core-experimental-parser` wheel, on DuckDB."""

import json
import os
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from harness.project import Outcome, Project, Run

BINARY = Path(sys.executable).with_name("dbt-core-experimental-parser")


def _libpython():
    """DuckDB's driver is its Python extension module, which needs any libpython loaded."""
    folders = [Path(sysconfig.get_config_var("LIBDIR")), *Path("/usr/lib").glob("*-linux-gnu")]
    return next(path for folder in folders for path in folder.glob("libpython3.*.so.1.0"))


class V2Project(Project):
    def dbt(self, *args):
        driver = f'entrypoint = "duckdb_adbc_init"\nshared = "{find_spec("_duckdb").origin}"'
        self.write(
            {"adbc/duckdb.toml": f'manifest_version = 1\nname = "duckdb"\n[Driver]\n{driver}\n'}
        )
        results = self.root / "target/run_results.json"
        results.unlink(missing_ok=True)
        env = os.environ | {
            "ADBC_DRIVER_PATH": str(self.root / "adbc"),
            "LD_PRELOAD": str(_libpython()),
            "DBT_DISABLE_VERSION_CHECK": "true",
            "RUST_BACKTRACE": "0",
        }
        command = [BINARY, *args, *self.location, "--log-format=json"]
        done = subprocess.run(
            command, env=env, cwd=self.root, capture_output=True, text=True, timeout=600
        )
        assert "panicked" not in done.stderr + done.stdout, done.stderr[-2000:]

        events = [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]
        logged = {}
        for event in events:
            node = event["data"].get("node_info", {}).get("unique_id")
            if event["info"]["name"] == "JinjaLogInfo":
                logged.setdefault(node, []).append(event["info"]["msg"])
        outcomes = {
            each["unique_id"].split(".")[2]: Outcome(
                each["status"],
                "\n".join([*logged.get(each["unique_id"], []), each["message"] or ""]),
            )
            for each in (json.loads(results.read_text())["results"] if results.exists() else [])
        }
        output = "\n".join(event["info"]["msg"] for event in events) + done.stderr
        return Run(done.returncode == 0, outcomes, output, [])
