"""The docs' examples run on the example shop, and the docs name all that the product has."""

import re
import shutil

import click
import pytest
import yaml

from dbt_understudy.cli import COMMANDS, main
from harness import REPO

PAGES = [*sorted(REPO.glob("*.md")), *sorted(REPO.glob("docs/**/*.md"))]
ALL_TEXT = "\n".join(page.read_text() for page in PAGES)


def blocks(language, text=ALL_TEXT):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture(scope="module")
def shop(new_project):
    project = new_project("duckdb")
    for folder in ("models", "macros", "snapshots"):
        shutil.copytree(REPO / "integration_tests" / folder, project.root / folder)
    shutil.copytree(REPO / "integration_tests/seeds", project.root / "seeds")
    shutil.copy(REPO / "seeds/shipping_rates.csv", project.root / "seeds")
    settings = yaml.safe_load(project.read("dbt_project.yml")) | {"vars": {"days_to_ship": 5}}
    project.write({"dbt_project.yml": settings})
    return project


def test_every_example_passes_and_the_readme_shows_the_real_report(shop):
    cases = [sql for sql in blocks("sql") if "unit_test(" in sql and "fixture=" not in sql]
    native = [text for text in blocks("yaml") if text.startswith("unit_tests:")]
    shop.write({f"tests/example_{number}.sql": sql for number, sql in enumerate(cases)})
    shop.write({"models/native.yml": native[0]})
    result = shop.understudy("test")
    assert result.stdout.startswith(f"{len(cases) + 1} passed"), result.output

    readme = (REPO / "README.md").read_text()
    path = "models/staging/stg_payments.sql"
    shop.write({path: shop.read(path).replace("sent_at desc", "sent_at")})
    test = f"example_{cases.index(blocks('sql', readme)[0])}"
    report = shop.dbt("test", "--select", test, "--no-use-colors")[test].text
    assert report.startswith(blocks("text", readme)[0])


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    assert f"understudy {name}" in ALL_TEXT
    for option in main.get_command(click.Context(main), name).params:
        flags = option.opts + option.secondary_opts
        assert any(flag in ALL_TEXT for flag in flags if flag.startswith("--")), option.opts


def test_every_public_macro_is_in_the_reference_and_in_dbt_docs():
    reference = (REPO / "docs/macros.md").read_text()
    described = {
        macro["name"]: [argument["name"] for argument in macro.get("arguments", [])]
        for path in REPO.glob("macros/*.yml")
        for macro in yaml.safe_load(path.read_text())["macros"]
    }
    for path in REPO.glob("macros/*.sql"):
        signature = re.search(r"\{%-? macro \w+\((.*?)\) -?%\}", path.read_text(), re.DOTALL)[1]
        arguments = re.findall(r"(?:^|,)\s*(\w+)", signature)
        section = reference.partition(f"## {path.stem}\n")[2].partition("\n## ")[0]
        assert section
        assert [name for name in arguments if f"`{name}`" not in section] == []
        assert described[path.stem] == arguments


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
