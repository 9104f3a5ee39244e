VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
INSTALLED := .venv/.installed
BUILT := _build/.built
SOURCES := index.md _config.yml _toc.yml _static chapters docs exercises lib $(INSTALLED)
STALE = $(shell find $(SOURCES) -name __pycache__ -prune -o -type f -newer $(BUILT) -print 2>&1)

# Notebook kernels and the `svmcourse` command must come from this environment.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book test test-quick lab lint install benchmark requirements clean

book: install
	@mkdir -p _build && rm -f $(BUILT) && touch $(BUILT).new
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going
	@mv $(BUILT).new $(BUILT)

# Building is the slowest step of the tests, so they read the last build while it is current.
test: install
	$(if $(STALE),,SVMCOURSE_BOOK=_build/html) $(BIN)/pytest --numprocesses auto --dist loadgroup

# One thread per process, because BLAS threads spin when pytest already occupies every core.
test-quick: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadgroup -m "not slow" tests/unit lib

lab: install
	$(BIN)/jupyter lab chapters

benchmark: install
	$(BIN)/python -m benchmarks

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(INSTALLED)

# uv installs the pinned set about ten times faster than pip.
$(INSTALLED): requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
		--requirements requirements.txt --editable .
	touch $@

requirements: install
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --upgrade \
		--python-version $(VERSION) --no-header --no-annotate --output-file requirements.txt

clean:
	rm -rf _build
