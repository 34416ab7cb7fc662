"""The one table of cases that every engine runs: each a test file and the verdict it must get."""

from cases import cloud, core, hard_models, inputs, real_types, spark
from cases.case import Case

CASES: list[Case] = [*core.CASES, *inputs.CASES, *hard_models.CASES, *real_types.CASES]
CASES += [*cloud.CASES, *spark.CASES]
SHARED_FILES = core.FILES | inputs.FILES | hard_models.FILES | real_types.FILES


def project_files(cases):
    files = dict(SHARED_FILES)
    for case in cases:
        files |= case.project_files()
    return files
