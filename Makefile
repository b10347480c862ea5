PYTHON ?= python3.15
BIN := $(CURDIR)/.venv/bin
SITE_PACKAGES := .venv/lib/python3.15/site-packages

# Molecule finds Ansible and pytest through PATH.
export PATH := $(BIN):$(PATH)

.PHONY: setup lock check test demo chaos bench

setup: .venv/.installed

.venv/.installed: requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --compile --requirement requirements-dev.txt
	mkdir -p $(SITE_PACKAGES)/ansible_collections/evenkeel
	ln -sfn "$(CURDIR)" $(SITE_PACKAGES)/ansible_collections/evenkeel/k8s
	ln -sfn "$(CURDIR)/molecule/lab" $(SITE_PACKAGES)/lab
	printf '#!/bin/sh\nexec "%s" -P -m lab "$$@"\n' "$(BIN)/python" > $(BIN)/lab
	chmod +x $(BIN)/lab
	touch $@

lock:
	uv pip compile --quiet --upgrade --group dev --python-version 3.15 --no-annotate \
		--custom-compile-command 'make lock' --output-file requirements-dev.txt

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/ansible-lint --offline --profile production
	$(BIN)/mypy plugins molecule/lab benchmarks
	$(BIN)/pytest tests/unit

test: check
	$(BIN)/pytest tests/sanity
	rm -f .lab/failure.txt
	trap '$(BIN)/lab down' EXIT; trap 'exit 130' INT TERM; $(BIN)/molecule test --all || { cat .lab/failure.txt; exit 1; }

demo: setup
	$(BIN)/lab down
	$(BIN)/lab up --control-planes 3 --workers 2
	$(BIN)/ansible-playbook -i .lab/inventory cluster.yml
	$(BIN)/lab kubectl get nodes
	@echo
	@echo 'Use the cluster:  .venv/bin/lab kubectl get pods --all-namespaces'
	@echo 'Add a worker:     .venv/bin/lab add w3 && .venv/bin/ansible-playbook -i .lab/inventory scale.yml'
	@echo 'Remove it all:    .venv/bin/lab down'

chaos: setup
	trap '$(BIN)/lab down' EXIT; trap 'exit 130' INT TERM; $(BIN)/pytest tests/chaos && LONG=1 $(BIN)/molecule test --all

bench: setup
	$(BIN)/python -m benchmarks.bench
