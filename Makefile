PYTHON ?= python3
BIN := .venv/bin
# Each test process empties a Redis database of its own, and you may have lent only one.
TEST_PROCESSES ?= $(if $(REDIS_URL),0,auto)

.DELETE_ON_ERROR:
.PHONY: setup run live test lint messages pin

TRANSLATIONS := $(patsubst %.po,%.mo,$(wildcard arcade/locale/*/*/*.po))

setup: .venv/installed static/built/version $(TRANSLATIONS)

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

# Needs GNU gettext. ARGS="--locale de" begins a language.
messages: .venv/installed
	$(BIN)/tile-arcade makemessages $(or $(ARGS),--all)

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

%.mo: %.po | .venv/installed
	$(BIN)/pybabel --quiet compile --input-file $< --output-file $@

node_modules/.package-lock.json: package-lock.json
	npm ci --include=dev --no-audit --no-fund --loglevel=error

SOURCES := $(shell find assets static templates -type f -not -path 'static/built/*' -not -path 'static/vendor/*')
static/built/version: node_modules/.package-lock.json $(SOURCES)
	npm run --silent build
