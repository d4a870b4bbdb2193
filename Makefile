PYTHON ?= python3
BIN := .venv/bin
# On Linux, torch's usual build brings several GB of CUDA. Without a GPU, take the CPU build.
TORCH_INDEX ?= $(if $(shell command -v nvidia-smi),,--extra-index-url https://download.pytorch.org/whl/cpu)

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
	$(BIN)/pip install --no-deps --retries 1 $(TORCH_INDEX) $(shell grep ^torch== requirements.txt)
	$(BIN)/pip install -e .
	touch $@

.venv/installed-for-tests: .venv/installed tests/requirements.txt
	$(BIN)/pip install -r tests/requirements.txt
	touch $@
