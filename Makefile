# Each target sets up the environment that it needs in $(VENV).
#
#   make demo                                          chains for one example in each language
#   make train LANG=zh [CORPUS=path] [ARGS=...]        a model, in runs/zh/model
#   make crossval LANG=zh [CORPUS=path] [ARGS=...]     five folds, in runs/zh/crossval
#   make install [EXTRAS="neural stanza"]
#   make test, make lint, make models, make bench      each takes ARGS too

PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# Set with = so that a variable of the same name in the environment is not taken for one of these.
CORPUS = starter
ARGS =
EXTRAS =

# LANG is also the locale. Only the command line's names a language, and that one is no locale.
ifeq ($(origin LANG),command line)
TEXT_LANG := $(LANG)
else
TEXT_LANG :=
endif
unexport LANG
MAKEOVERRIDES =

ifneq ($(filter train crossval,$(MAKECMDGOALS)),)
ifeq ($(filter zh en,$(TEXT_LANG)),)
$(error name the language on the command line, as in `make $(firstword $(filter train crossval,$(MAKECMDGOALS))) LANG=zh` or LANG=en)
endif
endif

# CORPUS is one path, which may hold spaces, or several.
CORPORA = $(if $(shell test -e "$(CORPUS)" && echo one),"$(CORPUS)",$(CORPUS))

WORDS = $(subst =, ,$(ARGS))
NEEDED = $(EXTRAS) $(filter neural stanza,$(WORDS)) $(if $(filter --scheduler,$(WORDS)),dask)
ENVIRONMENT = $(VENV)/.has-core $(NEEDED:%=$(VENV)/.has-%)
PIP_INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: install demo test lint train crossval models bench
.NOTPARALLEL:
.PRECIOUS: $(VENV)/.has-%

install: $(ENVIRONMENT)
	@echo "Installed. Run $(BIN)/eventcoref --help"

demo: $(ENVIRONMENT)
	$(BIN)/eventcoref resolve corpora/examples/zh.xml corpora/examples/en.xml $(ARGS)

train: $(ENVIRONMENT)
	$(BIN)/eventcoref train --lang $(TEXT_LANG) --corpus $(CORPORA) --out runs/$(TEXT_LANG)/model $(ARGS)

crossval: $(ENVIRONMENT)
	$(BIN)/eventcoref crossval --lang $(TEXT_LANG) --corpus $(CORPORA) --out runs/$(TEXT_LANG)/crossval $(ARGS)

test: $(VENV)/.has-dev $(ENVIRONMENT)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

models: $(ENVIRONMENT)
	$(BIN)/python -m scripts.build_models $(ARGS)

bench: $(ENVIRONMENT)
	$(BIN)/python -m benchmarks.speed $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"eventcoref needs Python 3.11 or later; name one, as in `make PYTHON=python3.12`")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-core: setup.cfg | $(BIN)/python
	$(PIP_INSTALL) --editable .
	@touch $@

$(VENV)/.has-%: setup.cfg | $(BIN)/python
	$(PIP_INSTALL) --editable '.[$*]'
	@touch $@ $(VENV)/.has-core
