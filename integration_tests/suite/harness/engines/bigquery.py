"""BigQuery, as bqemulator emulates it."""

import itertools
from contextlib import contextmanager

from harness.emulators import emulator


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

    def sql(self, statement):
        from google.auth.credentials import AnonymousCredentials
        from google.cloud import bigquery

        options = {"api_endpoint": self.endpoint}
        with bigquery.Client(
            self.database, AnonymousCredentials(), client_options=options
        ) as client:
            job = client.query(statement, retry=None, job_retry=None)
            return [tuple(row.values()) for row in job.result()]


@contextmanager
def started():
    with emulator("bigquery") as port:
        yield lambda _folder: BigQuery(port)
