PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
PYTEST := $(BIN)/python -m pytest -n auto --dist worksteal

# Without cached bytecode, each process that a test starts would compile the whole program.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint bench constraints

demo: $(VENV)/.installed
	$(BIN)/campaign demo $(ARGS)

# The quick tests, or all those of a path that ARGS names.
test: $(VENV)/.test
ifeq ($(findstring tests,$(ARGS)),)
	$(PYTEST) -m 'not slow' $(ARGS)
	@echo 'Those were the quick tests. "make test-all" adds the browser, PostgreSQL, forgery and long sample tests.'
else
	$(PYTEST) $(ARGS)
endif

test-all: $(VENV)/.test
	.ci/with-postgres $(PYTEST) $(ARGS)

lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.test
	$(BIN)/python -m benchmarks $(ARGS)

constraints:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[test,lint,postgres,notify,model,discord]'
	{ head -n 1 constraints.txt && $(BIN)/python -m pip freeze --exclude-editable; } >$(VENV)/constraints.txt
	mv $(VENV)/constraints.txt constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/.test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[test,postgres,notify,model,discord]'
	touch $@

$(VENV)/.lint: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[lint]'
	touch $@
