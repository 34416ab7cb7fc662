"""Schema names, and where the branch's name comes from."""

import random
import re

import pytest

from dbt_understudy.ci.branch import Branch, lies_under
from dbt_understudy.errors import UnderstudyError


def test_the_name_holds_the_branch_a_hash_and_the_schema():
    assert Branch("Fix/Tax-rate").schema("analytics") == "z_pr_fix_tax_rate_44afbebb_analytics"


def test_no_branch_owns_a_schema_of_another():
    chance = random.Random(7)
    names = {"a", "a_b", "fix/a-b", "fix/a_b", "Fix/a_b", "é", "è", "x" * 200, "x" * 199 + "y"}
    names |= {"".join(chance.choices("ab_-/'\"é0 ", k=chance.randint(1, 30))) for _ in range(150)}
    # A branch that is named after another's schema.
    names |= {Branch(name).schema("dev").removeprefix("z_pr_") for name in list(names)}
    branches = [Branch(name) for name in sorted(names)]
    prefixes = {branch.name: branch.prefix for branch in branches}
    for branch in branches:
        schema = branch.schema(chance.choice(["dev", "s" * 60]))
        assert re.fullmatch(r"[a-z0-9_]{1,63}", schema)
        assert branch.schema(schema) == schema
        assert [name for name, it in prefixes.items() if schema.startswith(it)] == [branch.name]


def test_long_custom_schemas_stay_apart_and_under_the_target():
    branch = Branch("x" * 200)
    target = branch.schema("é" * 12)
    one, two = (branch.schema(f"{target}_{'m' * 40}_{end}") for end in "12")
    assert one != two
    assert len(one.encode()) <= 63
    assert lies_under(one, target)
    assert not lies_under(branch.schema("dev2"), branch.schema("dev"))


@pytest.mark.parametrize(
    "variables",
    [
        {"CIRCLE_BRANCH": "it"},
        {"GITHUB_HEAD_REF": "it", "GITHUB_REF_NAME": "12/merge"},
        {"GITHUB_HEAD_REF": "", "GITHUB_REF_NAME": "it"},
        {"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "it", "CI_COMMIT_REF_NAME": "other"},
        {"CI_COMMIT_REF_NAME": "it"},
        {"UNDERSTUDY_BRANCH": "it", "CIRCLE_BRANCH": "main"},
    ],
)
def test_the_service_names_the_branch_unless_the_flag_does(variables, monkeypatch, tmp_path):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert Branch.find(None, tmp_path).name == "it"
    assert Branch.find("flag", tmp_path).name == "flag"


def test_git_names_the_branch_unless_the_head_is_detached(tmp_path, git, commit):
    (tmp_path / "file").touch()
    commit(tmp_path, "fix/é")
    assert Branch.find(None, tmp_path).name == "fix/é"
    git(tmp_path, "switch", "--detach")
    with pytest.raises(UnderstudyError, match="Pass --branch"):
        Branch.find(None, tmp_path)


def test_the_macro_gives_the_same_name_without_the_helper(new_project, monkeypatch, tables):
    macro = """
        {% macro generate_schema_name(custom_schema_name, node) -%}
          {{ understudy.branch_schema(custom_schema_name) or custom_schema_name }}
        {%- endmacro %}
    """
    model = "{{ config(schema='marts') }} select 1 as id"
    project = new_project("duckdb", {"macros/schemas.sql": macro, "models/one.sql": model})
    project.build("run")
    monkeypatch.setenv("UNDERSTUDY_BRANCH", "it's/é")
    project.build("run")
    assert tables(project) == {"marts.one", f"{Branch("it's/é").schema('dev_marts')}.one"}
