# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: kernel
short_description: Load kernel modules and set sysctls, now and at boot
description: [Internal.]
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  modules: {description: Modules to load unless they are built in., type: list, elements: str, required: true}
  sysctls: {description: Paths under C(/proc/sys) and their values., type: dict, required: true}
"""

EXAMPLES = ""
RETURN = ""

from pathlib import Path

from ..module_utils._commands import run
from ..module_utils._files import File, read
from ..module_utils._paths import MODULES_FILE, SYSCTL_FILE
from ..module_utils._task import Task, run_module


def is_loaded(module: str) -> bool:
    # A built-in module with no parameters is missing from /sys/module.
    signs = {
        "br_netfilter": Path("/proc/sys/net/bridge").exists(),
        "nf_conntrack": Path("/proc/sys/net/netfilter/nf_conntrack_max").exists(),
        "overlay": "overlay" in read(Path("/proc/filesystems")),
    }
    return signs.get(module) or Path("/sys/module", module).exists()


def converge(task: Task) -> None:
    modules, sysctls = task.params["modules"], task.params["sysctls"]
    File(MODULES_FILE, "".join(f"{module}\n" for module in modules)).ensure(task)
    File(SYSCTL_FILE, "".join(f"{name} = {value}\n" for name, value in sysctls.items())).ensure(task)
    for module in modules:
        if not is_loaded(module) and task.change("module", module):
            run(["modprobe", module])
    for name, value in sysctls.items():
        setting = Path("/proc/sys", name)
        if read(setting).strip() != str(value) and task.change("sysctl", name, read(setting), f"{value}\n"):
            setting.write_text(str(value))


def main() -> None:
    run_module(
        converge,
        {
            "modules": {"type": "list", "elements": "str", "required": True},
            "sysctls": {"type": "dict", "required": True},
        },
    )


if __name__ == "__main__":
    main()
