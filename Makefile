PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint docs

# On Discord if DISCORD_TOKEN is set (see .env.example), otherwise at the local table.
run: $(VENV)/table.installed
	@$(BIN)/fleshwound run

test: $(VENV)/dev.installed
	$(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal

lint: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.reference --check

# The generated pages and schemas under docs/.
docs: $(VENV)/dev.installed
	$(BIN)/python -m scripts.reference

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# One stamp for each extra, so that playing does not wait for the development tools.
$(VENV)/%.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[$*]"
	@touch $@
