"""apt and dnf. Ansible's own modules take a proxy only from `environment`, where sudo would log its password."""

from __future__ import annotations

from . import _systemd
from ._commands import run
from ._errors import NotYetError
from ._polling import Patience
from ._task import Task

COMMANDS = {
    "apt": [["apt-get", "update", "-q"], ["apt-get", "install", "-qy", "--no-install-recommends"]],
    "dnf": [["dnf", "install", "-qy", "--setopt=install_weak_deps=False"]],
}
# A freshly booted host may be running its own updates, and holds the lock meanwhile.
PATIENCE = Patience(timeout=300, delay=2, backoff=2, retries=12)
# needrestart would otherwise restart services that are none of ours.
QUIETLY = {"DEBIAN_FRONTEND": "noninteractive", "NEEDRESTART_SUSPEND": "1"}


def install(task: Task, names: list[str], manager: str, proxy: dict[str, str]) -> None:
    if not names or not task.change("packages", ", ".join(names)):
        return
    *preparations, installation = COMMANDS[manager]

    def attempt() -> None:
        for command in (*preparations, installation + names):
            run(command, extra_environment={**QUIETLY, **proxy}, error=NotYetError)

    task.wait(f"the packages {', '.join(names)}", attempt, PATIENCE)
    if "haproxy" in names:
        # Debian starts the package's own unit. We run the program from ours.
        _systemd.systemctl("disable", "--now", "haproxy")
