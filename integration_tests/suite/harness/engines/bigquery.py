"""BigQuery, as bqemulator emulates it."""

import itertools
from contextlib import contextmanager

from google.auth.credentials import AnonymousCredentials
from google.cloud import bigquery

from harness.emulators import emulator
from harness.emulators.translation import translated


class BigQuery:
    name = "bigquery"
    _numbers = itertools.count()

    def __init__(self, port):
        self.database, self.endpoint = f"shop-{next(self._numbers)}", f"http://127.0.0.1:{port}"

    def output(self, schema):
        return {
            "type": "bigquery",
            "method": "oauth-secrets",
            "token": "emulated",
            "api_endpoint": self.endpoint,
            "project": self.database,
            "dataset": schema,
            "job_retries": 0,
        }

    def sql(self, statements):
        with self._client() as client:
            for sql in translated(statements, self.name):
                rows = client.query(sql, retry=None, job_retry=None).result()
            return [tuple(row.values()) for row in rows]

    def tables(self):
        with self._client() as client:
            found = (table for each in client.list_datasets() for table in client.list_tables(each))
            return sorted((table.dataset_id, table.table_id) for table in found)

    def _client(self):
        options = {"api_endpoint": self.endpoint}
        return bigquery.Client(self.database, AnonymousCredentials(), client_options=options)


@contextmanager
def started():
    with emulator("bigquery") as port:
        yield lambda _folder: BigQuery(port)
