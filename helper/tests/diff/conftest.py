import json

import pytest


@pytest.fixture(scope="session")
def tables_project(new_project):
    """A project whose models are tables that plain SQL made, in the schemas prod and dev.

    Each case is (old, new) or (old, new, properties): two selects, and the model's YAML, which is
    the key `id` unless given.
    """

    def create(engine, cases, files=None):
        models, statements = [], ["create schema prod", "create schema dev"]
        for name, (old, new, *properties) in cases.items():
            default = {"config": {"meta": {"primary-key": "id"}}}
            models.append({"name": name} | (properties[0] if properties else default))
            for schema, select in (("prod", old), ("dev", new)):
                if select:
                    kind = "view" if "_view" in name else "table"
                    statements.append(f"create {kind} {schema}.{name} as {select}")
        stubs = {f"models/{name}.sql": "select 1 as id" for name in cases}
        project = new_project(
            engine,
            stubs | {"models/schema.yml": {"models": models}} | (files or {}),
            config={"vars": {"data_diff": {"prod_schema": "prod"}}},
            package=False,
        )
        project.sql(";\n".join(statements))
        return project

    return create


def with_lower_names(found):
    """Columns' names, which stand as keys and in lists, as an engine that folds to lower has them."""

    def name(text):
        return text.lower() if isinstance(text, str) and text.isupper() else with_lower_names(text)

    if isinstance(found, dict):
        return {name(key): with_lower_names(value) for key, value in found.items()}
    return [name(item) for item in found] if isinstance(found, list) else found


@pytest.fixture(scope="session")
def diff_json():
    """Runs `diff --json`, and returns the exit status and each model's object, by name."""

    def run(project, *args):
        result = project.understudy("diff", "--json", *args)
        objects = [json.loads(line) for line in result.stdout.splitlines()]
        assert objects, result.stderr
        if project.warehouse.name == "snowflake":
            objects = with_lower_names(objects)
        return result.exit_code, {each["model"].split(".", 2)[2]: each for each in objects}

    return run
