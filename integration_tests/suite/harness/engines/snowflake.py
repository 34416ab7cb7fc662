"""Snowflake, as fakesnow emulates it."""

import itertools
from contextlib import contextmanager
from io import StringIO

from harness.emulators import emulator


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

    def sql(self, statement):
        from snowflake import connector

        with connector.connect(**self.address) as connection:
            *_, last = connection.execute_stream(StringIO(statement))
            return last.fetchall()


@contextmanager
def started():
    with emulator("snowflake") as port:
        yield lambda _folder: Snowflake(port)
