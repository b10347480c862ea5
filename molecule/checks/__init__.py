"""What the lab's tests ask of hosts and clusters, from outside the collection."""

import os

import pytest

# `make chaos` sets it, to run the variations that `make test` has no time for.
IS_LONG = bool(os.environ.get("LONG"))

pytest.register_assert_rewrite(
    "checks.clients", "checks.cluster", "checks.hosts", "checks.install", "checks.kills", "checks.upgrades"
)
