"""Serves bqemulator on the port given. Each patch brings it nearer to BigQuery's reference."""

import json
import os
import sys
from pathlib import Path

import duckdb_extension_spatial
from bqemulator.cli import main
from bqemulator.sql.rules import register
from bqemulator.sql.rules._base import TranslationRule
from bqemulator.storage.engine import DuckDBEngine
from sqlglot import exp

os.environ["BQEMU_ENABLE_FORMAT_EXTENSIONS"] = "false"

MACROS = r"""
    set autoinstall_known_extensions = false;
    create macro bigquery_text(x) as case when typeof(x) like 'DECIMAL%'
        then regexp_replace(cast(x as varchar), '\.0*$|(\.\d*[1-9])0+$', '\1') else cast(x as varchar) end;
    create macro bigquery_json_type(x) as case when json_type(x) = 'VARCHAR' then 'string'
        when json_type(x) in ('BIGINT', 'UBIGINT', 'DOUBLE') then 'number' else lower(json_type(x)) end;
"""
#: BIGNUMERIC has more digits than DuckDB can hold.
DECIMALS = {"DECIMAL(18, 3)": "DECIMAL(38, 9)", "DECIMAL(38, 5)": "DECIMAL(38, 18)"}


def parse_json(text):
    """BigQuery keeps an object's keys in order."""
    return text and json.dumps(json.loads(text), sort_keys=True, separators=(",", ":"))


@register
class Mend(TranslationRule):
    name = "MEND"

    def applies_to(self, node):
        return isinstance(node, exp.Cast | exp.Lower | exp.ParseJSON)

    def rewrite(self, node):
        if isinstance(node, exp.ParseJSON):
            return exp.cast(
                exp.Anonymous(this="bigquery_json", expressions=[node.this.copy()]), "json"
            )
        if isinstance(node, exp.Lower) and isinstance(node.this, exp.JSONType):
            return exp.Anonymous(this="bigquery_json_type", expressions=[node.this.this.copy()])
        if isinstance(node, exp.Cast) and node.to.is_type("text"):
            return exp.Anonymous(this="bigquery_text", expressions=[node.this.copy()])
        return node


def execute_with_true_scales(engine, sql, parameters=None):
    for given, true in DECIMALS.items():
        sql = sql.replace(given, true)
    return execute(engine, sql, parameters)


def load_spatial(engine):
    """From the wheel, where the emulator would download it."""
    (extension,) = Path(duckdb_extension_spatial.__file__).parent.rglob("*.duckdb_extension")
    engine._connection.load_extension(str(extension))
    engine._connection.execute(MACROS)
    engine._connection.create_function("bigquery_json", parse_json, [str], str)


execute = DuckDBEngine.execute
DuckDBEngine._load_spatial, DuckDBEngine.execute = load_spatial, execute_with_true_scales
main(["start", "--rest-port", sys.argv[1], "--grpc-port", "0", "--log-level", "error"])
