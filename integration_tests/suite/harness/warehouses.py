"""Empty databases to test on. Each has a dbt profile `output` and runs `sql` directly."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

ENGINES = os.environ.get("UNDERSTUDY_ENGINES", "duckdb,postgres").split(",")


class DuckDB:
    name = "duckdb"
    database = "shop"

    def __init__(self, folder):
        self.path = str(folder / "shop.duckdb")

    def output(self, schema):
        return {"type": "duckdb", "path": self.path, "schema": schema}

    def sql(self, statement):
        import duckdb

        with duckdb.connect(self.path) as connection:
            return connection.execute(statement).fetchall()


class Postgres:
    name = "postgres"
    _numbers = itertools.count()

    def __init__(self, port):
        self.port, self.database = port, "postgres"
        database = f"shop_{next(self._numbers)}"
        self.sql(f"create database {database}")
        self.database = database

    def output(self, schema):
        return {
            "type": "postgres",
            "host": "127.0.0.1",
            "port": self.port,
            "user": "postgres",
            "password": "",
            "dbname": self.database,
            "schema": schema,
        }

    def sql(self, statement):
        import psycopg2

        address = {"host": "127.0.0.1", "port": self.port, "user": "postgres"}
        with closing(psycopg2.connect(dbname=self.database, **address)) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def postgres_binaries():
    """The folder that holds initdb, if any does."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


@contextmanager
def postgres_server():
    """A throw-away Postgres on the loopback address; yields its port."""
    binaries, port = postgres_binaries(), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="understudy-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *args):
            command = [binaries / program, "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        settings = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c timezone=UTC"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", settings, "start")
        try:
            yield port
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
