"""`understudy init` on projects as people write them."""

import codecs
import contextlib

import pytest
import yaml
from click.testing import CliRunner

from dbt_understudy.cli import main

PROJECT = """\
# The shop.
name: shop   # its name
profile: 'shop'

vars:
    days: 5  # working days

# Below: models.
models:
    +pre-hook: "select 1"  # mine
    shop:
        +materialized: table
"""
GUARD = "{{ understudy.shim('guard') }}"


def init(root, *args, exit_code=0, **files):
    for name, content in ({"dbt_project.yml": PROJECT} | files.get("files", {})).items():
        if name != "dbt_project.yml" or not (root / name).exists():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    before = contents(root)
    result = CliRunner().invoke(
        main, ["init", "--project-dir", str(root), *args], catch_exceptions=False
    )
    assert result.exit_code == exit_code, result.output
    assert exit_code == 0 or contents(root) == before
    return result.output


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def data(root, name="dbt_project.yml"):
    return yaml.safe_load((root / name).read_bytes())


def test_only_adds_lines_and_is_safe_to_repeat(tmp_path):
    init(tmp_path)
    assert (tmp_path / "dbt_project.yml").read_text() == PROJECT.replace(
        "days\n", "days\n    understudy_skip_targets: [prod]\n"
    ) + "\nseeds:\n  shop:\n    fixtures:\n      +enabled: \"{{ target.name == 'unit_test' }}\"\n"
    assert data(tmp_path, "packages.yml") == {"packages": [{"local": "vendor/understudy"}]}
    before = contents(tmp_path)
    assert "already set up" in init(tmp_path)
    assert contents(tmp_path) == before


def test_a_copy_from_an_older_helper_is_brought_up_to_date(tmp_path):
    init(tmp_path)
    current = contents(tmp_path)
    old = {"vendor/understudy/macros/gone.sql": "", "vendor/understudy/macros/unit_test.sql": ""}
    init(tmp_path, files=old)
    assert contents(tmp_path) == current


def test_line_ends_and_byte_order_mark_stay(tmp_path):
    saved = codecs.BOM_UTF8 + PROJECT.replace("\n", "\r\n").encode()
    init(tmp_path, "--shim", files={"dbt_project.yml": saved})
    result = (tmp_path / "dbt_project.yml").read_bytes()
    assert result.startswith(saved[:40])
    assert result.count(b"\n") == result.count(b"\r\n")
    assert data(tmp_path)["vars"]["understudy_skip_targets"] == ["prod"]


def test_git_goes_to_the_file_that_lists_packages(tmp_path):
    listed = "packages:\n- package: dbt-labs/dbt_utils  # utils\n  version: 1.3.0\n"
    init(
        tmp_path,
        "--git",
        "file:///x y.git",
        "--revision",
        "1.0",
        files={"dependencies.yml": listed},
    )
    assert data(tmp_path, "dependencies.yml")["packages"][1] == {
        "git": "file:///x y.git",
        "revision": "1.0",
    }
    assert {path.name for path in tmp_path.iterdir()} == {"dbt_project.yml", "dependencies.yml"}
    assert "another place or revision" in init(
        tmp_path, "--git", "file:///x y.git", "--revision", "2", exit_code=2
    )


def test_the_users_own_settings_win(tmp_path):
    variables = "vars:\n  understudy_target: fixtures\n  understudy_skip_targets: []\n"
    output = init(
        tmp_path, "--shim", files={"dbt_project.yml": "name: shop\n", "vars.yml": variables}
    )
    assert (
        data(tmp_path)["seeds"]["shop"]["fixtures"]["+enabled"] == "{{ target.name == 'fixtures' }}"
    )
    assert "vars" not in data(tmp_path)
    assert (tmp_path / "vars.yml").read_text() == variables
    assert "schema: fixtures" in output


def test_the_guard_goes_before_other_hooks_and_only_where_it_applies(tmp_path):
    for _ in range(2):
        init(tmp_path, "--shim", files={"seeds/a.csv": "a\n1\n"})
        assert data(tmp_path)["models"]["+pre-hook"] == [GUARD, "select 1"]
        assert data(tmp_path)["seeds"]["+pre-hook"] == GUARD
        assert "snapshots" not in data(tmp_path)
    assert "# mine" in (tmp_path / "dbt_project.yml").read_text()
    assert (tmp_path / "macros/understudy_shim.sql").read_text().count("{% macro") == 2


def test_a_users_own_ref_is_never_replaced(tmp_path):
    own = "{%- macro ref(name) -%}{{ return(builtins.ref(name)) }}{% endmacro %}"
    assert "macros/mine.sql defines its own ref()" in init(
        tmp_path, "--shim", exit_code=2, files={"macros/mine.sql": own}
    )
    joined = own.replace("builtins.ref(name)", "understudy.shim('ref', [name], {})")
    init(tmp_path, "--shim", files={"macros/mine.sql": joined})
    assert "macro ref" not in (tmp_path / "macros/understudy_shim.sql").read_text()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"dbt_project.yml": "name: [shop\n"}, "dbt_project.yml: It is not valid YAML"),
        ({"dbt_project.yml": "name: café\n".encode("latin-1")}, "not UTF-8"),
        ({"dbt_project.yml": "profile: shop\n"}, "has no `name`"),
        ({"dbt_project.yml": "name: shop\nx: &x {a: 1}\nvars: *x\n"}, "by hand"),
        ({"packages.yml": "packages: dbt_utils\n"}, "must be a list"),
        ({"vendor/understudy/notes.txt": "mine"}, "holds something else"),
    ],
)
def test_bad_input_is_named_and_nothing_changes(tmp_path, files, message):
    assert message in init(tmp_path, exit_code=2, files=files)


def test_ci_writes_a_pipeline(tmp_path):
    assert "Wrote .gitlab-ci.yml" in init(tmp_path, "--ci", "gitlab")


def test_dbt_installs_the_copy_and_runs_a_test(new_project):
    test = """
        {% call understudy.unit_test('one', 'is two') %}
          {{ understudy.expect_rows(rows=[{'n': 2}]) }}
        {% endcall %}
    """
    files = {"models/one.sql": "select 1 as n", "tests/unit/one.sql": test}
    project = new_project("duckdb", files | {"dbt_project.yml": PROJECT}, package=False)
    assert project.understudy("init", "--shim").exit_code == 0
    with contextlib.chdir(project.root):  # `dbt deps` leaves the process in the project's folder.
        project.build("deps")
    assert project.dbt("test", "--select", "tag:unit_testing")["one"].status == "fail"
    assert not project.dbt("test", "--select", "tag:unit_testing", "--target", "prod").outcomes
