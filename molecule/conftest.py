from checks import IS_LONG
from checks.fixtures import new_lab  # noqa: F401
from lab import paths

_LONGEST_MESSAGE = 1500


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if IS_LONG or not item.get_closest_marker("long")]


def pytest_runtest_logreport(report):
    """`make test` prints this file last, since Molecule's clean-up buries the failure."""
    if report.failed:
        crash = report.longrepr.reprcrash
        message = crash.message
        if "the playbook" in message and "\nSummary\n" in message:
            message = message.partition("\nSummary\n")[2].partition("\nok: ")[0]
        frames = [str(entry.reprfileloc) for entry in report.longrepr.reprtraceback.reprentries]
        paths.OUTPUT.mkdir(exist_ok=True)
        (paths.OUTPUT / "failure.txt").write_text(
            "\n".join([message[-_LONGEST_MESSAGE:], *frames, f"FAILED {report.nodeid}", ""])
        )
