PYTHON ?= python3
BIN := .venv/bin
# Each test process empties a Redis database of its own, and you may have lent only one.
TEST_PROCESSES ?= $(if $(REDIS_URL),0,auto)

.PHONY: setup run live test lint pin

setup: .venv/installed static/built/version

run: setup
	$(BIN)/tile-arcade serve $(ARGS)

live: setup
	$(BIN)/tile-arcade setup --start "$(if $(filter 0,$(shell id -u)),,sudo )deploy/install.sh" $(ARGS)

test: setup .venv/installed-dev
	node --test tests/javascript/*.test.js
	$(BIN)/python -m tests.chromium
	$(BIN)/pytest --numprocesses $(TEST_PROCESSES) --maxprocesses 8 $(ARGS)

lint: setup .venv/installed-dev
	.ci/check-javascript
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/tile-arcade makemigrations --check --dry-run

# Needs uv.
pin:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --include=dev --no-audit --no-fund --loglevel=error

SOURCES := $(shell find assets static templates -type f -not -path 'static/built/*' -not -path 'static/vendor/*')
static/built/version: node_modules/.package-lock.json $(SOURCES)
	npm run --silent build
