PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: serve test pytest install lint onnx-gpu constraints

serve: install  ## make serve ARGS="--model en-de --port 9000"
	$(BIN)/docnmt serve $(ARGS)

install: .venv/installed

test: lint pytest  ## make test ARGS="-k search"

pytest: export DOCNMT_MODEL_REGISTRY = off
pytest: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

onnx-gpu: install  ## The two packages overwrite each other, so the one must go first.
	$(BIN)/pip uninstall --yes onnxruntime onnxruntime-gpu
	$(BIN)/pip install $$(sed -n 's/^onnxruntime==/onnxruntime-gpu==/p' constraints.txt)

constraints:  ## Pin the newest releases that pyproject.toml allows, keeping the pin of torch.
	rm -rf build/pins && $(PYTHON) -m venv build/pins
	build/pins/bin/pip install --quiet $$(grep '^torch==' constraints.txt) '.[dev]'
	build/pins/bin/pip freeze --exclude docnmt | sed 's/+cpu$$//' > constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/installed
