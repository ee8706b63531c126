PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test setup

setup: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/causegraph ingest examples
	$(BIN)/causegraph why "the town flooded" --top 3
	$(BIN)/causegraph effects "the certificate expired" --top 3
	$(BIN)/causegraph stops "the fire" --top 3
	$(BIN)/causegraph chains "heavy rain" "the town flooded" --top 1
	@echo 'Ask your own: $(BIN)/causegraph why "...". Neo4j runs until: $(BIN)/causegraph db stop'

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest
