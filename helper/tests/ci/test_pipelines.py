"""The generated pipelines, against each service's published schema."""

import shlex
import subprocess
import sys

import pytest
import yaml

from dbt_understudy.ci.pipelines import PIPELINES, write_pipeline
from dbt_understudy.cli.ci import command
from dbt_understudy.errors import UnderstudyError

SCHEMAS = {"circleci": "circle-ci", "github": "github-workflows", "gitlab": "gitlab-ci"}
PROFILES = """
shop:
  target: dev
  outputs:
    ci:
      type: postgres
      password: "{{ env_var('DBT_ENV_SECRET_PASSWORD') }}"
      port: "{{ env_var('PORT', '5432') }}"
other:
  outputs:
    dev: {type: duckdb, path: '{{ env_var("EXPORT") }}'}
"""
ODD_FOLDER = "data/it's: #1 é"


@pytest.fixture
def projects(tmp_path, commit):
    """One at a repository's root without a profile, and one with a profile in a subfolder."""
    plain, nested = tmp_path / "plain", tmp_path / "nested" / ODD_FOLDER
    for folder in (plain, nested):
        folder.mkdir(parents=True)
        (folder / "dbt_project.yml").write_text("name: shop\nprofile: shop\n")
    (nested / "profiles.yml").write_text(PROFILES)
    commit(plain)
    commit(tmp_path / "nested", "master")
    return plain, nested


def validate(service, *paths):
    schema = ["--builtin-schema", f"vendor.{SCHEMAS[service]}"]
    return subprocess.run(
        [sys.executable, "-m", "check_jsonschema", *schema, *paths], capture_output=True, text=True
    )


@pytest.mark.parametrize("service", PIPELINES)
def test_the_pipeline_is_valid_and_a_broken_one_is_not(service, projects, tmp_path):
    paths = [path for project in projects for path in write_pipeline(service, project)]
    assert paths == [tmp_path / name / PIPELINES[service] for name in ("plain", "nested")]
    broken = tmp_path / "broken.yml"
    broken.write_text(paths[0].read_text().replace("steps:", "step:").replace("script:", "scrip:"))
    found = validate(service, *paths, broken).stdout
    assert "broken.yml::" in found
    assert f"{PIPELINES[service]}::" not in found


@pytest.mark.parametrize("service", PIPELINES)
def test_the_pipeline_fits_the_project(service, projects):
    plain, nested = (write_pipeline(service, project)[0].read_text() for project in projects)
    assert "printenv DBT_PROFILES_YML" in plain
    assert "DBT_PROFILES_YML" not in nested
    assert "DBT_ENV_SECRET_PASSWORD" in nested
    assert "PORT" not in nested
    assert 'pip install dbt-postgres "$UNDERSTUDY_SOURCE"\n' in nested
    assert f"{ODD_FOLDER}/target/ci" in yaml.dump(
        yaml.safe_load(nested), allow_unicode=True, default_style='"', width=999
    )
    calls = [
        line.split("understudy ci", 1)[1] for line in nested.splitlines() if "understudy ci" in line
    ]
    flags = {word for call in calls for word in shlex.split(call) if word.startswith("--")}
    assert {"--cleanup", "--target"} <= flags <= {it for each in command.params for it in each.opts}


def test_no_file_is_replaced(projects):
    (path,) = write_pipeline("gitlab", projects[0])
    assert write_pipeline("gitlab", projects[0]) == []
    path.write_text("mine: {script: [make]}\n")
    with pytest.raises(UnderstudyError, match="left alone"):
        write_pipeline("gitlab", projects[0])
    assert path.read_text() == "mine: {script: [make]}\n"
