PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint test-openclaw test-claude test-agents test-windows bench recording

demo: .venv/run-ready
	$(BIN)/memlens demo

test: .venv/dev-ready
	$(BIN)/pytest -q -n 3 --dist worksteal

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-openclaw: .venv/dev-ready
	tests/run_openclaw.sh

test-claude: .venv/dev-ready
	tests/run_agents.sh tests/core/hosts/test_loading_real.py

test-agents: .venv/dev-ready
	tests/run_agents.sh

test-windows: .venv/dev-ready
	tests/run_windows.sh

bench: .venv/dev-ready
	$(BIN)/python benchmarks/speed.py $(BENCH)

recording: .venv/run-ready
	for lang in en zh-Hant; do for script in app/memlens/recording/story.yaml docs/scripts/*.yaml; do \
		name=$$(basename $$script .yaml | sed s/story/demo/).$$lang; \
		$(BIN)/memlens demo --semantic on --lang $$lang --script $$script --record dist/$$name && \
		cp dist/$$name/demo.gif docs/$$name.gif || exit 1; \
	done; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/dev-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@ .venv/run-ready
