PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: install demo test lint

install: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(PIP_OPTIONS) --constraint constraints.txt --editable '.[dev]'
	touch $@

# Run again, it continues an interrupted demo or shows the finished one.
demo: $(READY)
	$(BIN)/smallprint train demo resume_from_checkpoint=true
	$(BIN)/smallprint evaluate checkpoints/demo
	@echo
	@echo "The demo's data is model-written and model-labelled, so these scores say"
	@echo "little about real policies. To train on OPP-115 (non-commercial use only):"
	@echo "  $(BIN)/smallprint train encoder_opp115"
	@echo "  $(BIN)/smallprint evaluate checkpoints/encoder_opp115"

# The consent libraries that the audit is tested against.
node_modules: package.json
	npm install --silent --no-audit --no-fund
	touch $@

test: $(READY) $(if $(shell command -v npm),node_modules)
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
