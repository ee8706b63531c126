PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test quick lint docs pictures setup

setup: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/causegraph ingest examples demo
	$(BIN)/causegraph explain payments-outage.md
	$(BIN)/causegraph why "a worker fell" --source demo/falls.csv --top 8
	$(BIN)/causegraph induce --about "a worker fell" --source demo/falls.csv --name "demo falls"
	$(BIN)/causegraph report --about "a worker fell" --source demo/falls.csv --output demo-falls.html
	@echo 'Now open file://$(CURDIR)/demo-falls.html'
	@echo 'Ask your own: $(BIN)/causegraph why "...". Neo4j runs until: $(BIN)/causegraph db stop'

# The README's pictures, from a library of their own.
pictures: export CAUSEGRAPH_HOME = $(CURDIR)/build/pictures
pictures: export NEO4J_URI =
pictures: setup
	$(BIN)/causegraph ingest demo
	$(BIN)/causegraph explain payments-outage.md --output docs/pictures/story.png
	$(BIN)/causegraph why "a worker fell" --output docs/pictures/bow-tie.png
	$(BIN)/causegraph induce --about "a worker fell" --name falls
	$(BIN)/causegraph schemas show falls --output docs/pictures/schema.png
	$(BIN)/causegraph db stop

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
