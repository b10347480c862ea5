from checks import IS_LONG
from checks.fixtures import new_lab  # noqa: F401


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if IS_LONG or not item.get_closest_marker("long")]
