"""The operating system's part: packages, kernel, NetworkManager and SELinux, now and at boot."""

from __future__ import annotations

from pathlib import Path

from . import _packages, _systemd
from ._commands import run
from ._files import File, read, write
from ._paths import MODULES_FILE, NETWORK_MANAGER_FILE, STATE, SYSCTL_FILE
from ._task import Json, Task

SELINUX_BOOLEANS = Path("/sys/fs/selinux/booleans")
RELOAD_OWED = STATE / "NetworkManager.reload"
UNMANAGED = """\
# Written by evenkeel.k8s. The next run undoes changes made here.
# A section of its own: unmanaged-devices would replace the host's list.
[device-evenkeel]
match-device={}
managed=0
"""


def is_loaded(module: str) -> bool:
    # A built-in module with no parameters is missing from /sys/module.
    signs = {
        "br_netfilter": Path("/proc/sys/net/bridge").exists(),
        "nf_conntrack": Path("/proc/sys/net/netfilter/nf_conntrack_max").exists(),
        "overlay": "overlay" in read(Path("/proc/filesystems")),
    }
    return signs.get(module) or Path("/sys/module", module).exists()


def set_kernel(task: Task, modules: list[str], sysctls: dict[str, str]) -> None:
    File(MODULES_FILE, "".join(f"{module}\n" for module in modules)).ensure(task)
    File(SYSCTL_FILE, "".join(f"{name} = {value}\n" for name, value in sysctls.items())).ensure(task)
    for module in modules:
        if not is_loaded(module) and task.change("module", module):
            run(["modprobe", module])
    for name, value in sysctls.items():
        setting = Path("/proc/sys", name)
        if read(setting).strip() != str(value) and task.change("sysctl", name, read(setting), f"{value}\n"):
            setting.write_text(str(value))


def set_network_manager(task: Task, interfaces: list[str]) -> None:
    if not (interfaces and NETWORK_MANAGER_FILE.parent.is_dir()):
        return
    wanted = File(NETWORK_MANAGER_FILE, UNMANAGED.format(";".join(f"interface-name:{name}" for name in interfaces)))
    # Marked first, so that the next run makes the reload that a killed one owed.
    if File.on_disk(wanted.path) != wanted and not task.check_mode:
        write(RELOAD_OWED, "")
    wanted.ensure(task)
    if RELOAD_OWED.exists() and not task.check_mode:
        if _systemd.inspect("NetworkManager").running:
            _systemd.systemctl("reload", "NetworkManager")
        RELOAD_OWED.unlink()


def set_selinux(task: Task, booleans: list[str]) -> None:
    for name in booleans:
        if read(SELINUX_BOOLEANS / name).startswith("0") and task.change("selinux", name):
            run(["setsebool", "-P", name, "on"])


def converge(task: Task, wanted: Json) -> None:
    _packages.install(task, **wanted["packages"])
    set_kernel(task, wanted["modules"], wanted["sysctls"])
    set_network_manager(task, wanted["unmanaged_interfaces"])
    set_selinux(task, wanted["selinux_booleans"])
