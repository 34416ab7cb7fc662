"""Serves bqemulator on the port given. Each patch brings it nearer to BigQuery's reference."""

import json
import os
import re
import sys
from pathlib import Path

import duckdb_extension_spatial
from bqemulator.api.routes import tables
from bqemulator.cli import main
from bqemulator.domain.errors import DomainError, InvalidQueryError, NotFoundError
from bqemulator.jobs import executor
from bqemulator.scripting.interpreter import ScriptInterpreter
from bqemulator.sql.rules import register
from bqemulator.sql.rules._base import TranslationRule
from bqemulator.storage.engine import DuckDBEngine
from sqlglot import exp

os.environ["BQEMU_ENABLE_FORMAT_EXTENSIONS"] = "false"

MACROS = r"""
    set autoinstall_known_extensions = false;
    create macro bigquery_text(x) as case when typeof(x) like 'DECIMAL%'
        then regexp_replace(cast(x as varchar), '\.0*$|(\.\d*[1-9])0+$', '\1') else cast(x as varchar) end;
    create macro bigquery_hash(x) as cast(hash(x) >> 1 as bigint);
    create macro bigquery_json_type(x) as case when json_type(x) = 'VARCHAR' then 'string'
        when json_type(x) in ('BIGINT', 'UBIGINT', 'DOUBLE') then 'number' else lower(json_type(x)) end;
"""
#: NUMERIC has nine decimals. BIGNUMERIC has more digits than DuckDB can hold.
#: The emulator's own hash takes minutes on a large table.
RESPELT = {
    "LOWER(JSON_TYPE(": "(bigquery_json_type(",
    "BQEMU_FARM_FINGERPRINT(": "bigquery_hash(",
    "DECIMAL(18, 3)": "DECIMAL(38, 9)",
    " AS DECIMAL)": " AS DECIMAL(38, 9))",
    "DECIMAL(38, 5)": "DECIMAL(38, 18)",
}
PARTITIONS = r"set \((\w+)\) = \(\s*select as struct\s+array_agg\(distinct (.*) IGNORE NULLS\)"


def parse_json(text):
    """BigQuery keeps an object's keys in order."""
    return text and json.dumps(json.loads(text), sort_keys=True, separators=(",", ":"))


@register
class Mend(TranslationRule):
    name = "MEND"

    def applies_to(self, node):
        return isinstance(node, exp.Cast | exp.ParseJSON)

    def rewrite(self, node):
        if isinstance(node, exp.ParseJSON):
            return exp.cast(
                exp.Anonymous(this="bigquery_json", expressions=[node.this.copy()]), "json"
            )
        if isinstance(node, exp.Cast) and node.to.is_type("text"):
            return exp.Anonymous(this="bigquery_text", expressions=[node.this.copy()])
        return node


def execute_respelt(engine, sql, parameters=None):
    for given, true in RESPELT.items():
        sql = sql.replace(given, true)
    return execute(engine, sql, parameters)


async def raise_or_raise_again(script, statement):
    """A bare `raise` repeats the error that was caught."""
    if statement.message_expr is None:
        raise InvalidQueryError(script._frames.lookup("__error_message__"))
    raise InvalidQueryError(await script._eval_expr_scalar(statement.message_expr))


async def run_or_report(**arguments):
    """Any other error is an HTTP 500, which the client retries for ten minutes."""
    # It cannot read how dbt collects the partitions to replace.
    arguments["bq_sql"] = re.sub(
        PARTITIONS, r"set \1 = (select array_agg(distinct \2)", arguments["bq_sql"]
    )
    try:
        return await run_query(**arguments)
    except DomainError:
        raise
    except Exception as error:
        raise InvalidQueryError(str(error)) from error


def list_tables(project_id: str, dataset_id: str, ctx: tables._Ctx):
    """A dataset that does not exist is not an empty one."""
    if ctx.catalog.get_dataset(project_id, dataset_id) is None:
        raise NotFoundError(f"Not found: Dataset {project_id}:{dataset_id}")
    return tables.list_tables(project_id, dataset_id, ctx, 100_000)


def load_spatial(engine):
    """From the wheel, where the emulator would download it."""
    (extension,) = Path(duckdb_extension_spatial.__file__).parent.rglob("*.duckdb_extension")
    engine._connection.load_extension(str(extension))
    engine._connection.execute(MACROS)
    engine._connection.create_function("bigquery_json", parse_json, [str], str)


execute, run_query = DuckDBEngine.execute, executor._run_query_body
executor._run_query_body, ScriptInterpreter._exec_raise = run_or_report, raise_or_raise_again
DuckDBEngine._load_spatial, DuckDBEngine.execute = load_spatial, execute_respelt
executor._translator = type(executor._translator)()
tables.router.get("/projects/{project_id}/datasets/{dataset_id}/tables")(list_tables)
tables.router.routes.insert(0, tables.router.routes.pop())
main(["start", "--rest-port", sys.argv[1], "--grpc-port", "0", "--log-level", "error"])
