"""What the lab's tests ask of hosts and clusters, from outside the collection."""

import pytest

pytest.register_assert_rewrite(
    "checks.clients", "checks.cluster", "checks.hosts", "checks.install", "checks.kills", "checks.upgrades"
)
