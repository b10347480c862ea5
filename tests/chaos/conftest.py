from checks.fixtures import new_lab  # noqa: F401
