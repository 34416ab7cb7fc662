"""Production's manifest, from git."""

import shutil

import pytest

from harness import Project, warehouses

PACKAGE = {
    "../shared/dbt_project.yml": {"name": "shared"},
    "../shared/macros/rate.sql": "{% macro rate() %}1{% endmacro %}",
    "models/taxed.sql": "select {{ shared.rate() }} as rate",
    "models/other.sql": "select 1 as id",
    "../.gitignore": "target/\nlogs/\ndbt_packages/\n*.duckdb\n.user.yml\n",
    "../.gitattributes": "*.sql export-ignore\n",
}


@pytest.fixture
def project(tmp_path, commit):
    """In a subfolder, beside a local package. Its production cannot be reached."""
    root = tmp_path / "repo/my dbt"
    root.mkdir(parents=True)
    project = Project(root, warehouses.DuckDB(tmp_path), PACKAGE, package=False)
    project.install("shared", root.parent / "shared")
    outputs = {
        "dev": project.warehouse.output("dev"),
        "live": project.warehouse.output("prod") | {"path": str(tmp_path / "absent/shop.duckdb")},
    }
    project.write(
        {
            "packages.yml": {"packages": [{"local": "../shared"}]},
            "profiles.yml": {"shop": {"target": "dev", "outputs": outputs}},
        }
    )
    commit(root.parent)
    return project


def test_a_subfolder_and_a_local_package_as_the_base_has_them(project, git, commit):
    repository = project.root.parent
    project.write({"models/merged.sql": "select 1 as id"})
    git(repository, "branch", "fix")
    commit(repository, "later")
    git(repository, "switch", "fix")
    project.write({"../shared/macros/rate.sql": "{% macro rate() %}2{% endmacro %}"})
    git(repository, "add", "--all")
    before = git(repository, "status", "--porcelain")
    result = project.understudy("ci", "--dry-run", "--base", "later", "--prod-target", "live")
    assert result.exit_code == 0, result.output
    assert "Would build model taxed in z_pr_fix_" in result.stdout
    assert "other" not in result.stdout
    assert "The branch lacks 1 commit of `later`" in result.stdout
    assert git(repository, "status", "--porcelain") == before


def test_a_target_that_the_profile_lacks(project):
    result = project.understudy("ci")
    assert result.exit_code == 2
    assert "--prod-target" in result.stderr
    assert "does not have a target named 'prod'" in result.stderr


def test_a_shallow_clone_gets_a_fix_that_works(project, git, commit, tmp_path):
    from dbt_understudy.git import main_branch

    project.write({"models/other.sql": "select 2 as id"})
    commit(project.root.parent, "fix")
    git(tmp_path, "clone", "--depth=1", project.root.parent.as_uri(), "shallow")
    project.root = tmp_path / "shallow/my dbt"
    git(project.root, "remote", "set-head", "origin", "--delete")
    result = project.understudy("ci")
    assert result.exit_code == 2
    assert "This clone is shallow" in result.stderr
    (fix,) = (line.split() for line in result.stderr.splitlines() if "git fetch" in line)
    git(project.root, *fix[1:])
    assert main_branch(project.root) == "origin/main"


def test_no_such_ref_and_no_repository(project):
    assert "has no nowhere" in project.understudy("ci", "--base", "nowhere").stderr
    shutil.rmtree(project.root.parent / ".git")
    result = project.understudy("ci", "--branch", "fix")
    assert result.exit_code == 2
    assert "--state" in result.stderr


def test_a_base_with_other_packages_installs_its_own(project):
    project.write({"packages.yml": None, "models/taxed.sql": "select 1 as rate"})
    (project.root / "dbt_packages/shared").unlink()
    result = project.understudy("ci", "--dry-run", "--prod-target", "live")
    assert result.exit_code == 0, result.output
    assert result.stdout.count("Would build") == 1
    assert not (project.root / "dbt_packages/shared").exists()
