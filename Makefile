PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup run test

setup: .venv/installed

run: setup
	$(BIN)/amrite

test: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e .
	touch $@

.venv/installed-for-tests: .venv/installed tests/requirements.txt
	$(BIN)/pip install -r tests/requirements.txt
	touch $@
