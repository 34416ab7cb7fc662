# dbt v2, and the 1.x releases before the one that `make test` runs.
.PHONY: test-v2

.venv-v2/installed: requirements/dev.txt requirements/v2.txt
	$(PYTHON) -m venv .venv-v2
	.venv-v2/bin/python -m pip install --quiet --no-deps $(addprefix --requirement ,$^)
	touch $@

test-v2: .venv-v2/installed
	.venv-v2/bin/pytest integration_tests/suite/test_on_v2.py

# `make test-dbt-1.10` and `make test-dbt-1.11`. Neither runs on Python 3.14.
OLDER_PYTHON ?= python3.13
OLDER_TESTS := $(addprefix integration_tests/suite/test_,verdicts.py dbt_commands.py unit_test_target.py)

.PRECIOUS: .venv-dbt-%/installed
.venv-dbt-%/installed: requirements/dbt-%.txt
	$(OLDER_PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps --requirement $<
	touch $@

test-dbt-%: .venv-dbt-%/installed
	.venv-dbt-$*/bin/pytest --numprocesses 2 --dist loadgroup $(OLDER_TESTS)
