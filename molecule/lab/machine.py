"""What the lab needs from the machine that it runs on."""

import os
import platform
import shutil
from pathlib import Path

from . import paths
from .process import LabError, progress, run

PACKAGE_OF_PROGRAM = {
    "apt-ftparchive": "apt-utils",
    "ip": "iproute2",
    "mmdebstrap": "mmdebstrap",
    "openssl": "openssl",
    "runc": "runc",
    "skopeo": "skopeo",
    "ssh": "openssh-client",
    "umoci": "umoci",
}
DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def require_root() -> None:
    if os.geteuid() != 0:
        raise LabError("the lab makes namespaces and mounts, so it needs root")


def prepare() -> None:
    """Refuse a machine that cannot run the lab, and install what a suitable one lacks."""
    require_root()
    if (platform.system(), platform.machine()) != ("Linux", "x86_64") or not Path("/etc/debian_version").exists():
        raise LabError("the lab runs on Debian or Ubuntu, on x86-64")
    if run("unshare", "--mount", "--net", "--pid", "--cgroup", "--fork", "true", check=False).returncode:
        raise LabError("root cannot make namespaces here; use a virtual machine in place of a container")
    if run("stat", "--file-system", "--format=%T", paths.STATE.parent).stdout.strip() == "overlayfs":
        raise LabError(f"{paths.STATE.parent} is an overlay, which cannot hold the hosts' own overlays")
    install_missing_packages()
    # Hosts may not load modules, and the kernel does not load this one on demand.
    if not Path("/proc/sys/net/bridge").exists():
        run("modprobe", "br_netfilter")


def install_missing_packages() -> None:
    missing = [package for program, package in PACKAGE_OF_PROGRAM.items() if not shutil.which(program)]
    if not DEBIAN_KEYRING.exists():
        missing.append("debian-archive-keyring")
    if missing:
        with progress(f"installing {', '.join(missing)}"):
            run("apt-get", "update", check=False)  # A broken source matters only if the install fails.
            run(
                "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "--no-install-recommends", *missing
            )
