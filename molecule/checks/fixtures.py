"""A pytest plugin for tests that bring up their own lab."""

import pytest

import lab


@pytest.fixture(scope="module")
def new_lab():
    def replace(control_planes, workers, **options):
        lab.down()
        lab.up(control_planes, workers, **options)

    yield replace
    lab.down()
