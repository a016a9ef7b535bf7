BIN := .venv/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo --preserve-env=HOME,DJANGO_SUPERUSER_PASSWORD)
# Each test process empties a Redis database of its own, and you may have lent only one.
TEST_PROCESSES ?= $(if $(REDIS_URL),0,auto)

.DELETE_ON_ERROR:
.PHONY: setup run live test test-live lint messages pin always

TRANSLATIONS := $(patsubst %.po,%.mo,$(wildcard arcade/locale/*/*/*.po))

setup: .venv/installed static/built/version $(TRANSLATIONS)

run: setup
	$(BIN)/tile-arcade serve $(ARGS)

# The site may not write to its code, and root must not, so it is compiled here.
live: setup
	@$(BIN)/python -m compileall -q arcade blocks duels leaderboards
	@$(SUDO) deploy/install.sh --check
	@$(SUDO) $(BIN)/python -B manage.py setup --start deploy/install.sh $(ARGS)

test: setup .venv/installed-dev
	node --test tests/javascript/*.test.js
	$(BIN)/python -m tests.chromium
	$(BIN)/pytest --numprocesses $(TEST_PROCESSES) --maxprocesses 8 $(ARGS)

# As root. It needs debootstrap and systemd-container, and ports 80, 443 and 8787.
test-live: setup .venv/installed-dev
	$(BIN)/python -m tests.chromium
	$(BIN)/pytest --verbose tests/hosts/on_a_new_server.py $(ARGS)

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

# PYTHON= chooses another than python3.
.venv/pyvenv.cfg: always
	@deploy/make-venv.sh "$(PYTHON)"

.venv/installed: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

%.mo: %.po | .venv/installed
	@$(BIN)/pybabel --quiet compile --input-file $< --output-file $@

node_modules/.package-lock.json: package-lock.json
	npm ci --include=dev --no-audit --no-fund --loglevel=error

SOURCES := $(shell find assets static templates -type f -not -path 'static/built/*' -not -path 'static/vendor/*')
static/built/version: node_modules/.package-lock.json $(SOURCES)
	npm run --silent build
