"""Says when dbt moves something that `macros/runtime/` relies on."""

import pytest

CHECKS = {
    "memo": "understudy.memo() is sameas builtins.metric.config.dependencies.understudy.vars.vars",
    "manifest": "model.unique_id in understudy.manifest().nodes and understudy.manifest().files"
    " and understudy.manifest().disabled is mapping",
    "project": "understudy.project().project_root and understudy.project('understudy').project_name == 'understudy'",
    "bind": "understudy.bind({'marker': 7}) is defined and render('{{ marker }}') == '7'",
    "macro_layers": "understudy.macro_layers() | selectattr('understudy', 'defined') | list",
    "run_on_cursor": "understudy.run_on_cursor('select 1 as one').description[0][0] == 'one'",
    "read_csv": "understudy.read_csv(understudy.project().project_root ~ '/file.csv', [], {'header': true})"
    ".rows[0] | list == ['007', 'NA']",
    "attempt": "understudy.attempt(understudy.run_sql, ['nonsense']) == []"
    " and understudy.attempt(understudy.fetch_rows, ['select 1'])[0][0][0] == 1",
}


@pytest.fixture(scope="module")
def run(new_project, engine):
    files = {
        f"tests/{name}.sql": f"select 1 where {{{{ 'false' if execute and ({check}) else 'true' }}}}"
        for name, check in CHECKS.items()
    }
    return new_project(engine, files | {"file.csv": "a,b\n007,NA\n"}).dbt("test")


@pytest.mark.parametrize("name", CHECKS)
def test_dbt_still_offers(run, name):
    assert run[name].status == "pass", run[name].text
