"""Spark, as one Spark Connect server that dbt-spark's `method: session` reaches."""

import os
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pyspark
import sqlglot
from pyspark.sql import SparkSession
from sqlglot import exp

from harness.warehouses import free_port

LOOPBACK = "127.0.0.1"

#: On tiny tables, compiling and scheduling are nearly all that Spark does.
SMALL = {
    "spark.master": "local[2]",
    "spark.driver.memory": "3g",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
    "spark.sql.analyzer.maxIterations": "1000",  # For the longest chain of models.
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.leafNodeDefaultParallelism": "1",
}


class Spark:
    """A server has one catalog, so a new warehouse empties that of the one before."""

    name = "spark"
    database = None

    def __init__(self, session):
        self.session = session
        for schema in self._schemas():
            self.run(f"drop schema {schema} cascade")

    def output(self, schema):
        return {"type": "spark", "method": "session", "host": LOOPBACK, "schema": schema}

    def run(self, statement):
        """One statement in Spark's own SQL."""
        return [tuple(row) for row in self.session.sql(statement).collect()]

    def sql(self, statements):
        """The suite writes the SQL of Postgres. What has backticks came from the package."""
        if "`" in statements:
            return self.run(statements)
        rows = []
        for statement in filter(None, sqlglot.parse(statements, "postgres")):
            rows = self.run(statement.transform(_as_spark_has_it).sql("databricks"))
        return rows

    @contextmanager
    def time_zone(self, name):
        """Sets the time zone of dbt's session."""
        settings = SparkSession.builder.getOrCreate().conf
        settings.set("spark.sql.session.timeZone", name)
        try:
            yield
        finally:
            settings.set("spark.sql.session.timeZone", "UTC")

    def tables(self):
        return [
            (schema, name)
            for schema in self._schemas()
            for _, name, _ in self.run(f"show tables in {schema}")
        ]

    def _schemas(self):
        return [name for (name,) in self.run("show schemas") if name != "default"]


def _as_spark_has_it(node):
    if isinstance(node, exp.Cast) and node.is_type("json"):
        return exp.Anonymous(this="parse_json", expressions=[node.this])
    if isinstance(node, exp.Table) and isinstance(node.this, exp.GenerateSeries):
        start, end = node.this.args["start"], node.this.args["end"]
        numbers = sqlglot.parse_one(f"select int(id) from range({start}, {end} + 1)", "spark")
        return exp.Subquery(this=numbers, alias=node.args["alias"])
    return node


@contextmanager
def server(settings):
    """Runs a throw-away server on the loopback address, and points SPARK_REMOTE at it."""
    home, port = Path(pyspark.__file__).parent, free_port()
    settings = {
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
        "spark.driver.host": LOOPBACK,
        "spark.ui.enabled": "false",
        "spark.log.level": "ERROR",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.connect.serverStacktrace.enabled": "false",
    } | settings
    command = [
        home / "bin/spark-submit",
        *(f"--conf={name}={value}" for name, value in settings.items()),
        "--class=org.apache.spark.sql.connect.service.SparkConnectServer",
        "spark-internal",
    ]
    variables = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_LOCAL_HOSTNAME": LOOPBACK,
        "SPARK_SCALA_VERSION": "2.13",
    }
    with tempfile.TemporaryDirectory(prefix="understudy-spark-") as folder:
        log = Path(folder, "server.log")
        with log.open("w") as output:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | variables | {"SPARK_LOCAL_DIRS": folder},
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            _await_port(process, port, log)
            with patch.dict(os.environ, SPARK_REMOTE=f"sc://{LOOPBACK}:{port}"):
                yield
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)
            process.wait()


def _await_port(process, port, log):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError(
        f"Spark did not start. It needs Java 17 or later.\n{log.read_text()[-3000:]}"
    )


@contextmanager
def started(settings=SMALL):
    with server(settings):
        # dbt takes this process's default session. The suite looks on from another.
        sessions = [SparkSession.builder.getOrCreate()]
        sessions.append(SparkSession.builder.remote(os.environ["SPARK_REMOTE"]).create())
        try:
            yield lambda folder: Spark(sessions[1])
        finally:
            for session in sessions:
                session.stop()
