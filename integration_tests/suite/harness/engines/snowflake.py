"""Snowflake, as fakesnow emulates it."""

import itertools
from contextlib import contextmanager

from snowflake import connector

from harness.emulators import emulator
from harness.emulators.translation import translated


class Snowflake:
    name = "snowflake"
    _numbers = itertools.count()

    def __init__(self, port):
        self.database = f"SHOP_{next(self._numbers)}"
        self.address = {
            "account": "emulated",
            "user": "emulated",
            "password": "emulated",
            "host": "127.0.0.1",
            "port": port,
            "protocol": "http",
            "database": self.database,
            "insecure_mode": True,
            "platform_detection_timeout_seconds": 0.0,
        }

    def output(self, schema):
        return {"type": "snowflake", "schema": schema, "connect_retries": 0} | self.address

    def sql(self, statements):
        with connector.connect(**self.address) as connection:
            cursor = connection.cursor()
            return [cursor.execute(sql).fetchall() for sql in translated(statements, self.name)][-1]

    def tables(self):
        """Its `information_schema` also lists the emulator's own tables."""
        found = self.sql(
            f"select table_schema, table_name from {self.database}.information_schema.tables"
        )
        return sorted(table for table in found if "INFORMATION_SCHEMA" not in table[0].upper())


@contextmanager
def started():
    with emulator("snowflake") as port:
        yield lambda _folder: Snowflake(port)
