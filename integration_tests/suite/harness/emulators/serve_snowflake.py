"""Serves fakesnow on the port given. Each patch brings it nearer to Snowflake's reference."""

import sys

import uvicorn
from fakesnow import cursor, rowtype, transforms
from fakesnow.server import app
from snowflake.connector.errors import ProgrammingError
from sqlglot import exp, parse_one

Cursor = cursor.FakeSnowflakeCursor
execute, transform, explode = Cursor.execute, Cursor._transform, Cursor._transform_explode
as_rowtype = rowtype.describe_as_rowtype


def duck(template, value):
    return exp.replace_placeholders(parse_one(template, read="duckdb"), value=value.copy())


def is_scratch(node):
    return isinstance(node, exp.Table) and node.name.upper().startswith("UNDERSTUDY_")


def mended(node):
    if is_scratch(node):
        # DuckDB keeps temporary tables apart from every schema.
        node.set("db", None)
        node.set("catalog", None)
    elif isinstance(node, exp.Create) and node.kind == "FUNCTION":
        node.set("expression", parse_one(node.expression.name, read="snowflake"))
    elif isinstance(node, exp.Anonymous) and node.name.lower() == "hash":
        return duck("cast(:value >> 1 as bigint)", node)  # Snowflake's is signed.
    elif isinstance(node, exp.Collate) and not node.expression.name:
        return node.this
    elif isinstance(node, exp.JSONFormat):
        # Snowflake keeps an object's keys in order.
        return duck("cast(json_normalize(cast(:value as json)) as varchar)", node.this)
    elif isinstance(node, exp.ToChar | exp.TimeToStr) and node.args.get("format"):
        written = node.args["format"].name
        if written == "TZH:TZM" or "%z" in written or "%:z" in written:
            return exp.Literal.string("+00:00")
        is_time = written[:2] in ("HH", "%H")
        moment = "date '2000-01-01' + :value" if is_time else ":value"
        pattern = "%H:%M:%S.%f" if is_time else "%Y-%m-%d" + " %H:%M:%S.%f" * (" " in written)
        return exp.Anonymous(
            this="strftime", expressions=[duck(moment, node.this), exp.Literal.string(pattern)]
        )
    return node


def transform_mended(self, expression, params):
    if isinstance(expression, exp.Transaction | exp.Commit):
        # On Snowflake a failed statement does not spoil its transaction.
        return transforms.SUCCESS_NOP
    if isinstance(expression, exp.Describe) and is_scratch(expression.this):
        columns = f"select column_name as name, column_type as type from (describe {expression.this.name})"
        return parse_one(columns, read="duckdb")
    for node in reversed(list(expression.walk())):
        if (new := mended(node)) is not node:
            node.replace(new)
    return transform(self, expression, params)


def explode_but_merge(self, expression):
    """fakesnow's own merge fails on dbt's. DuckDB has the statement."""
    return [expression] if isinstance(expression, exp.Merge) else explode(self, expression)


def execute_or_report(self, command, *args, **kwargs):
    """Any other error is an HTTP 500, which the connector retries for ever."""
    try:
        result = execute(self, command, *args, **kwargs)
        if self._last_sql.startswith(("MERGE", "CREATE")):
            self._last_sql, self._arrow_table = "select 1 as done", None
        as_rowtype(self._describe_last_sql())
    except ProgrammingError:
        raise
    except Exception as error:
        raise ProgrammingError(msg=str(error), errno=100000, sqlstate="22000") from error
    return result


def rowtype_in_microseconds(described):
    """fakesnow claims nanoseconds, and keeps microseconds."""
    return [
        column | {"scale": 6} if column["type"].startswith("time") else column
        for column in as_rowtype(described)
    ]


Cursor.execute, Cursor._transform = execute_or_report, transform_mended
Cursor._transform_explode = explode_but_merge
# One loses the characters that `rtrim` is given, and the other overflows.
transforms.trim_cast_varchar = transforms.random = lambda node: node
sys.modules["fakesnow.server"].describe_as_rowtype = rowtype_in_microseconds
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
