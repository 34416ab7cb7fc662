"""The suite sets its tables up in the SQL of Postgres."""

import sqlglot
from sqlglot import exp

NUMBERS = {
    "bigquery": "select n from unnest(generate_array({start}, {end})) as n",
    "snowflake": "select cast(value as integer) as n from table(flatten(input => array_generate_range({start}, {end} + 1)))",
}


def translated(statements, dialect):
    """Each statement in the dialect. What the package wrote is in it already."""
    if "understudy_" in statements:
        return [statements]
    parsed = filter(None, sqlglot.parse(statements, "postgres"))
    return [each.transform(_portable, dialect).sql(dialect) for each in parsed]


def _portable(node, dialect):
    if isinstance(node, exp.Cast) and node.is_type("json"):
        return exp.ParseJSON(this=node.this)
    if isinstance(node, exp.Cast) and node.is_type("array") and dialect == "snowflake":
        return exp.Cast(this=node.this, to=exp.DataType.build("array"))
    if isinstance(node, exp.Add) and node.this.is_type("date"):
        return exp.DateAdd(this=node.this, expression=node.expression, unit=exp.var("day"))
    if isinstance(node, exp.Table) and isinstance(node.this, exp.GenerateSeries):
        numbers = NUMBERS[dialect].format(**node.this.args)
        select = f"(select n as {node.alias_column_names[0]} from ({numbers}) numbers) {node.alias}"
        return exp.Table(this=exp.Var(this=select))
    return node
