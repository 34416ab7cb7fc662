PYTHON ?= python3
BIN := .venv/bin
export DO_NOT_TRACK := 1
export DBT_SEND_ANONYMOUS_USAGE_STATS := false

.PHONY: test lint demo bench

.venv/installed: requirements/dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements/dev.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

demo: .venv/installed
	$(BIN)/python integration_tests/demo.py

# BENCH names another module of benchmarks/; ARGS are its arguments.
BENCH ?= unit_tests
bench: .venv/installed
	PYTHONPATH=integration_tests/suite $(BIN)/python -m benchmarks.$(BENCH) $(ARGS)

include $(wildcard make/*.mk)
