"""The terminal, the pull-request comment and the page."""

import os
import shutil
import subprocess
from dataclasses import replace

import networkx
import pytest

from dbt_understudy.dbt_api.relations import Location
from dbt_understudy.diff.reports import lineage
from dbt_understudy.diff.reports.markdown import as_markdown
from dbt_understudy.diff.results import ModelDiff, Rows

MARKUP = "``` | <img src=x onerror=document.title=1></td><b>bold</b>"
NAME = "<i>a|b`c</i>"
CASES = {
    "people": (
        f"select 1 as id, 'secret' as \"{NAME}\", 1 as gone",
        f"select 1 as id, '{MARKUP}' as \"{NAME}\"",
    ),
    "failing_view": ("select 1 as id", 'select cast("' + NAME + '" as int) as id from prod.people'),
    "below": ("select 1 as id", "select 1 as id"),
    "apart": ("select 1 as id", "select 1 as id"),
}
FILES = {
    "models/people.sql": "select {{ one() }} as id",
    "models/below.sql": "select id from {{ ref('people') }}",
    "models/unbuilt.sql": "select id from {{ ref('below') }}",
    "macros/one.sql": "{% macro one() %}1{% endmacro %}",
}


@pytest.fixture(scope="module")
def project(tables_project):
    """A git repository, in which a macro of `people` has been edited."""
    project = tables_project("duckdb", CASES, FILES)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for args in (
        ["init", "-b", "main"],
        ["add", "models", "macros"],
        ["commit", "--no-gpg-sign", "-m", "Start"],
    ):
        subprocess.run(["git", *identity, *args], cwd=project.root, check=True, capture_output=True)
    project.write({"macros/one.sql": "{% macro one() %}2{% endmacro %}"})
    return project


def reports(project, *flags):
    files = ["--markdown", project.root / "out/diff.md", "--html", project.root / "out/diff.html"]
    result = project.understudy("diff", "--select", *CASES, *files, *flags)
    assert result.exit_code == 2
    return result.stdout, project.read("out/diff.md"), project.read("out/diff.html")


@pytest.fixture(scope="module")
def counts_only(project):
    return reports(project)


@pytest.fixture(scope="module")
def with_samples(project):
    return reports(project, "--samples")


def test_the_terminal_shows_causes_counts_and_values(counts_only):
    text = counts_only[0]
    assert "people: different (code changed)" in text
    assert "below: identical (inherits a change)" in text
    assert "apart: identical (code unchanged)" in text
    assert "Columns removed: gone INTEGER" in text
    assert f"{NAME}  1 changed (100.0%)" in text
    assert "secret" in text.split("people: different")[1]
    assert text.endswith("4 models: 1 different, 2 identical, 1 not compared\n")
    assert "\x1b" not in text


def test_shared_files_hold_no_value_even_in_an_error(counts_only, with_samples):
    assert "Could not convert string 'secret'" in counts_only[0]
    assert not any("secret" in text or "bold" in text for text in counts_only[1:])
    assert all(text.count("secret") >= 2 for text in with_samples[1:])


def test_names_and_values_stay_text_in_markdown(with_samples):
    assert r"| `` <i>a\|b`c</i> `` | 1 | 100.0% |" in with_samples[1]
    assert with_samples[1].split("#### `people`")[1].count("\n````") == 2


def test_a_comment_on_many_models_fits_and_puts_differences_first():
    same = ModelDiff("model.shop.m", "m" * 40, "m.sql", None, Location("a", "b", "c"))
    changes = {f"column_{n}": 1 for n in range(50)}
    other = replace(same, name="other", rows=Rows(1, 1, changed=1, changes=changes))
    text = as_markdown([same] * 2000 + [other] * 200)
    assert len(text) <= 65_000
    assert text.count("| `other` | **different**") == 200
    assert text.count("Left out for length") == 2


def test_the_lineage_runs_left_to_right_without_overlap():
    graph = networkx.gn_graph(60, seed=1).reverse()
    graph.add_edges_from((n, n + 7) for n in range(0, 50, 3))
    graph = networkx.relabel_nodes(graph, lambda n: f"model.shop.m{n}")
    boxes = lineage.lay_out(graph, ["model.shop.m0"]).boxes
    assert len(set(boxes.values())) == 60
    assert all(boxes[parent][0] < boxes[child][0] for parent, child in graph.edges)


def test_in_a_browser_markup_in_a_cell_stays_text(with_samples, tmp_path):
    chromium = shutil.which("chromium") or pytest.skip(
        "Browser leg skipped: chromium is not on PATH"
    )
    page = tmp_path / "diff.html"
    page.write_text(with_samples[2])
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        f"--user-data-dir={tmp_path / 'profile'}",
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    command = [chromium, *flags, "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    assert f"<ins>{MARKUP.replace('<', '&lt;').replace('>', '&gt;')}</ins>" in dom
    assert not any(tag in dom for tag in ("<img", "<b>", "<i>a|b", "<script"))
    assert dom.count("<rect") == 5
    assert "model, not compared" in dom
