PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test quick lint docs setup

setup: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/causegraph ingest examples
	$(BIN)/causegraph explain freight-train-derailment.txt
	$(BIN)/causegraph why "the axle broke" --top 1
	$(BIN)/causegraph why "the town flooded" --top 3
	$(BIN)/causegraph effects "the certificate expired" --top 3
	$(BIN)/causegraph stops "the fire" --top 3
	$(BIN)/causegraph chains "heavy rain" "the town flooded" --top 1
	@echo 'Ask your own: $(BIN)/causegraph why "...". Neo4j runs until: $(BIN)/causegraph db stop'

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

quick: setup
	$(BIN)/pytest -m quick

docs: setup
	CAUSEGRAPH_REWRITE_DOCS=1 $(BIN)/pytest tests/test_docs.py
