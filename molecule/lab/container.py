"""The runc container that a host boots in, and its removal."""

import contextlib
import json
import os
import re
import signal
import subprocess
from pathlib import Path

from . import paths
from .process import Command, LabError, run, wait_until

RUNC: Command = ("runc", "--root", paths.STATE / "runc")
CGROUP_PREFIX = "evenkeel-lab-"
INIT = "usr/local/sbin/lab-init"

# In the order of their bits.
CAPABILITIES = """
    CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER FSETID KILL SETGID SETUID SETPCAP LINUX_IMMUTABLE NET_BIND_SERVICE
    NET_BROADCAST NET_ADMIN NET_RAW IPC_LOCK IPC_OWNER SYS_MODULE SYS_RAWIO SYS_CHROOT SYS_PTRACE SYS_PACCT SYS_ADMIN
    SYS_BOOT SYS_NICE SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG MKNOD LEASE AUDIT_WRITE AUDIT_CONTROL SETFCAP MAC_OVERRIDE
    MAC_ADMIN SYSLOG WAKE_ALARM BLOCK_SUSPEND AUDIT_READ PERFMON BPF CHECKPOINT_RESTORE
"""
MACHINE_WIDE_CAPABILITIES = {"SYS_MODULE", "SYS_RAWIO", "SYS_TIME", "AUDIT_CONTROL", "MAC_ADMIN"}


def capabilities() -> list[str]:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    bounding_set = int(status["CapBnd"], 16)
    return [
        f"CAP_{name}"
        for bit, name in enumerate(CAPABILITIES.split())
        if bounding_set >> bit & 1 and name not in MACHINE_WIDE_CAPABILITIES
    ]


def mount(destination: str, kind: str, *options: str, source: Path | None = None) -> dict[str, object]:
    return {"destination": destination, "type": kind, "source": str(source or kind), "options": options}


def specification(name: str, hostname: str, bundle: Path) -> dict[str, object]:
    machine_wide_settings = [str(entry) for entry in Path("/proc/sys").iterdir() if entry.name != "net"]
    return {
        "ociVersion": "1.0.2",
        "hostname": hostname,
        "root": {"path": "root"},
        "process": {
            "args": ["/bin/sh", f"/{INIT}"],
            "cwd": "/",
            "user": {"uid": 0, "gid": 0},
            "env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin", "container=runc"],
            "capabilities": dict.fromkeys(("bounding", "effective", "permitted"), capabilities()),
        },
        "mounts": [
            mount("/proc", "proc"),
            mount("/sys", "sysfs", "ro"),
            mount("/sys/fs/cgroup", "cgroup", "rw"),
            mount("/dev", "tmpfs", "mode=755"),
            mount("/dev/pts", "devpts", "newinstance", "ptmxmode=0666", "mode=0620", "gid=5"),
            mount("/dev/shm", "tmpfs", "mode=1777"),
            mount("/dev/mqueue", "mqueue"),
            mount("/run", "tmpfs", "mode=755"),
            mount("/tmp", "tmpfs", "mode=1777"),
            # containerd's overlays cannot stand on the root's overlay.
            mount("/var/lib/containerd", "bind", "bind", source=bundle / "containerd"),
        ],
        "linux": {
            "cgroupsPath": CGROUP_PREFIX + name,  # Relative, so that the caller's limits still apply.
            "namespaces": [
                *({"type": kind} for kind in ("pid", "ipc", "uts", "mount", "cgroup")),
                {"type": "network", "path": str(bundle / "netns")},
            ],
            "resources": {"devices": [{"allow": True, "access": "rwm"}]},  # Privileged pods ask for this rule.
            "maskedPaths": ["/sys/devices/virtual/dmi"],  # Or every host would have the machine's product UUID.
            "readonlyPaths": [*machine_wide_settings, "/proc/sysrq-trigger", "/proc/irq", "/proc/bus"],
        },
    }


def start(name: str, hostname: str, bundle: Path) -> None:
    (bundle / "config.json").write_text(json.dumps(specification(name, hostname, bundle)))
    console = bundle / "console.log"
    with console.open("w") as log:  # The container keeps these streams, so they cannot be pipes.
        command: Command = (*RUNC, "run", "--detach", "--bundle", bundle, name)
        if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True):
            raise LabError(f"{name} did not boot: {console.read_text()}")


def is_running(name: str) -> bool:
    state = run(*RUNC, "state", name, check=False)
    return state.returncode == 0 and json.loads(state.stdout)["status"] == "running"


def cgroups(name_pattern: str) -> list[Path]:
    """The cgroups of the matching hosts and all below them, deepest first."""
    owned = re.compile(f"/{CGROUP_PREFIX}{name_pattern}(/|$)")
    return [Path(path) for path, _, _ in os.walk("/sys/fs/cgroup", topdown=False) if owned.search(path)]


def kill(name_pattern: str) -> None:
    """End the matching hosts. Going by cgroup works even when a crash has left runc with no record of them."""

    def sweep() -> bool:
        remaining = cgroups(name_pattern)
        for cgroup in reversed(remaining):  # Outermost first, so that systemd is gone before it can react.
            with contextlib.suppress(OSError):  # Processes and cgroups vanish as we go.
                for pid in (cgroup / "cgroup.procs").read_text().split():
                    os.kill(int(pid), signal.SIGKILL)
                if (freezer := cgroup / "freezer.state").exists():  # On cgroup v1, a frozen process cannot die.
                    freezer.write_text("THAWED")
        for cgroup in remaining:
            with contextlib.suppress(OSError):  # Busy until its last process is gone.
                cgroup.rmdir()
        return not remaining

    wait_until(sweep, "the hosts' processes to end")


def unmount_below(directory: Path) -> None:
    mount_points = [Path(line.split()[1]) for line in Path("/proc/self/mounts").read_text().splitlines()]
    for mount_point in reversed(mount_points):
        if mount_point.is_relative_to(directory.resolve()):
            run("umount", "--lazy", mount_point)
