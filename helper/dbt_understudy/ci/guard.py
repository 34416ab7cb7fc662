"""Refuses a plan that would write outside the branch's schemas, and says what to change."""

from dbt_understudy.ci.branch import lies_under
from dbt_understudy.ci.plan import SKIP_TAG, Plan
from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.errors import UnderstudyError

_LISTED = 10

_WITH_PACKAGE = """\
  {%- if understudy.branch_schema() -%}
    {{ return(understudy.branch_schema(custom_schema_name)) }}
  {%- endif -%}"""

_WITHOUT_PACKAGE = """\
  {%- if target.schema.startswith('z_pr_') -%}
    {{ return(target.schema ~ ('_' ~ custom_schema_name | trim if custom_schema_name else '')) }}
  {%- endif -%}"""


def check_isolated(session: Session, plan: Plan) -> None:
    schema = session.config.credentials.schema
    files = [node for node in plan.written if _writes_files(node)]
    strays = [node for node in plan.written if not lies_under(node.schema, schema)]
    if not strays and not files:
        return
    fixed = [node for node in strays if node.config.get("target_schema")]
    fixes = [_snapshot_fix(node) for node in fixed[:_LISTED]]
    if len(fixed) < len(strays):
        fixes.insert(0, _macro_fix(session))
    if files:
        fixes.append(f"Tag each model that writes files `{SKIP_TAG}`: no schema keeps those apart.")
    listed = [f"  {it.resource_type} {it.name}, in the schema {it.schema}" for it in strays]
    listed += [f"  {it.resource_type} {it.name}, as files" for it in files]
    if len(listed) > _LISTED:
        listed[_LISTED:] = [f"  and {len(listed) - _LISTED} more"]
    problem = f"Nothing was written: these would be built outside the branch's schema, {schema}."
    raise UnderstudyError("\n\n".join([problem, "\n".join(listed), *fixes]))


def _writes_files(node: Node) -> bool:
    """dbt-duckdb's external tables, and Spark's at a fixed place."""
    return bool(node.config.materialized == "external" or node.config.get("location_root"))


def _macro_fix(session: Session) -> str:
    own = session.manifest.macros.get(f"macro.{session.config.project_name}.generate_schema_name")
    where = f", in {own.original_file_path}" if own else ""
    installed = "macro.understudy.branch_schema" in session.manifest.macros and any(
        file.project_name == "understudy" for file in session.manifest.files.values()
    )
    lines = _WITH_PACKAGE if installed else _WITHOUT_PACKAGE
    return f"Add these lines at the start of the macro generate_schema_name{where}:\n\n{lines}"


def _snapshot_fix(node: Node) -> str:
    """In dbt_project.yml, `state:modified` compares the expression and not its value."""
    path = [
        f"{'  ' * depth}{name}:" for depth, name in enumerate(["snapshots", *node.fqn], start=1)
    ]
    value = f"target.schema if target.schema.startswith('z_pr_') else '{node.schema}'"
    setting = f'{"  " * (len(path) + 1)}+target_schema: "{{{{ {value} }}}}"'
    return (
        f"Take any target_schema out of {node.original_file_path}, and add to dbt_project.yml:\n\n"
        + "\n".join([*path, setting])
    )
