# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: packages
short_description: Install distribution packages through the proxy
description:
  - Internal. The builtin package modules take a proxy only from C(environment), where sudo would log its password.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.proxy]
options:
  names: {description: The packages., type: list, elements: str, required: true}
  manager: {description: The package manager., type: str, choices: [apt, dnf], required: true}
"""

EXAMPLES = ""
RETURN = ""

from ..module_utils import _systemd
from ..module_utils._commands import run
from ..module_utils._errors import NotYetError
from ..module_utils._polling import Patience
from ..module_utils._task import Task, run_module

COMMANDS = {
    "apt": [["apt-get", "update", "-q"], ["apt-get", "install", "-qy", "--no-install-recommends"]],
    "dnf": [["dnf", "install", "-qy", "--setopt=install_weak_deps=False"]],
}
# A freshly booted host may be running its own updates, and holds the lock meanwhile.
PATIENCE = Patience(timeout=300, delay=2, backoff=2, retries=12)
# needrestart would otherwise restart services that are none of ours.
QUIETLY = {"DEBIAN_FRONTEND": "noninteractive", "NEEDRESTART_SUSPEND": "1"}


def install(task: Task) -> None:
    names = task.params["names"]
    if not task.change("packages", ", ".join(names)):
        return
    *preparations, installation = COMMANDS[task.params["manager"]]

    def attempt() -> None:
        for command in (*preparations, installation + names):
            run(command, extra_environment={**QUIETLY, **task.params["proxy"]}, error=NotYetError)

    task.wait(f"the packages {', '.join(names)}", attempt, PATIENCE)
    if "haproxy" in names:
        # Debian starts the package's own unit. We run the program from ours.
        _systemd.systemctl("disable", "--now", "haproxy")


def main() -> None:
    options = {
        "names": {"type": "list", "elements": "str", "required": True},
        "manager": {"type": "str", "choices": ["apt", "dnf"], "required": True},
        "proxy": {"type": "dict", "default": {}},
    }
    run_module(install, options)


if __name__ == "__main__":
    main()
