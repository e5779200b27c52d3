PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/installed
	$(BIN)/hoplens

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	npm run lint

bench: .venv/installed-dev
	@test -f "benchmarks/$(ONLY).py" || { \
		echo "Name a benchmark: make bench ONLY=name. There are: $(or $(filter-out browsing figures generated_world oxigraph_server postgres_server processes served_project splits why_not,$(basename $(notdir $(wildcard benchmarks/*.py)))),none)" >&2; \
		exit 2; }
	$(BIN)/python benchmarks/$(ONLY).py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -e ".[dev]"
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci
