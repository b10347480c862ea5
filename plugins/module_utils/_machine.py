"""What preflight needs to know about the machine."""

from __future__ import annotations

import json
import os
import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from . import _systemd
from ._commands import SEARCH_PATH, attempt
from ._files import read
from ._task import Json

_LISTENING = "0A"
_CONTAINERD_CONFIG = Path("/etc/containerd/config.toml")
_ZRAM_CONFIGS = ("/etc/systemd/zram-generator.conf", "/usr/lib/systemd/zram-generator.conf")


def os_release() -> dict[str, str]:
    fields = re.findall(r"(?m)^(\w+)=[\"']?(.*?)[\"']?$", read(Path("/etc/os-release")))
    return dict(fields)


def _ip(*arguments: str) -> list[Json]:
    return list(json.loads(attempt(["ip", "-json", *arguments]).stdout or "[]"))


def default_address(routes: list[Json], links: list[Json], family: str) -> str | None:
    for route in sorted(routes, key=lambda route: route.get("metric", 0)):
        device = route.get("dev") or route.get("nexthops", [{}])[0].get("dev")
        addresses = [
            address["local"]
            for link in links
            if link["ifname"] == device
            for address in link["addr_info"]
            if address["family"] == family and address["scope"] == "global" and not address.get("temporary")
        ]
        if route.get("prefsrc") or addresses:
            return str(route.get("prefsrc") or addresses[0])
    return None


def network() -> Json:
    links, routes6 = _ip("address"), _ip("-6", "route", "show", "default")
    advertised = {route["dev"] for route in routes6 if route.get("protocol") == "ra" and "dev" in route}
    sockets = [line.split() for name in ("tcp", "tcp6") for line in read(Path("/proc/net", name)).splitlines()[1:]]
    return {
        "addresses": [
            address["local"] for link in links for address in link["addr_info"] if address["scope"] == "global"
        ],
        "default_ip": default_address(_ip("-4", "route", "show", "default"), links, "inet"),
        "default_ip6": default_address(routes6, links, "inet6"),
        # Where a network manager takes the advertisements instead of the kernel, this setting is 0.
        "kernel_takes_advertisements": sorted(
            name for name in advertised if read(Path("/proc/sys/net/ipv6/conf", name, "accept_ra")).strip() != "0"
        ),
        "listening": sorted({int(fields[1].rpartition(":")[2], 16) for fields in sockets if fields[3] == _LISTENING}),
    }


def swap(active: str, fstab: str, zram_config: str) -> list[str]:
    """Swap that is on, or that the next boot would turn on."""
    found = [f"{line.split()[0]} is on" for line in active.splitlines()[1:]]
    for fields in map(str.split, fstab.splitlines()):
        if (
            fields[2:3] == ["swap"]
            and not fields[0].startswith("#")
            and "noauto" not in "".join(fields[3:4]).split(",")
        ):
            found.append(f"{fields[0]} is in /etc/fstab")
    if re.search(r"(?m)^\[zram\d+\]", zram_config):
        found.append("zram-generator is configured")
    return found


def _nearest_directory(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.is_dir())


def fsync_milliseconds(directory: Path) -> float:
    """The median time of a synced write the size of an etcd log entry."""
    samples: list[float] = []
    with tempfile.TemporaryFile(dir=_nearest_directory(directory), buffering=0) as probe:
        while len(samples) < 15 and sum(samples) < 1:
            started = time.monotonic()
            probe.write(bytes(2300))
            os.fdatasync(probe.fileno())
            samples.append(time.monotonic() - started)
    return round(statistics.median(samples) * 1000, 1)


def describe(storage_dir: str) -> Json:
    release = os_release()
    zram = next((Path(path) for path in _ZRAM_CONFIGS if Path(path).exists()), Path(os.devnull))
    containerd, kernel = _systemd.inspect("containerd"), os.uname().release
    resolved = Path("/run/systemd/resolve/resolv.conf")
    return {
        "os": {
            "id": release.get("ID", ""),
            "like": release.get("ID_LIKE", "").split(),
            "version": release.get("VERSION_ID", ""),
        },
        "systemd": Path("/run/systemd/system").is_dir(),
        "architecture": os.uname().machine,
        "glibc": (os.confstr("CS_GNU_LIBC_VERSION") or "").rpartition(" ")[2],
        "cpus": os.cpu_count(),
        "memory_mib": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20,
        "free_mib": shutil.disk_usage(_nearest_directory(Path(storage_dir))).free >> 20,
        "machine_id": read(Path("/etc/machine-id")).strip(),
        "product_uuid": read(Path("/sys/class/dmi/id/product_uuid")).strip(),
        "cgroup_version": 2 if Path("/sys/fs/cgroup/cgroup.controllers").exists() else 1,
        "swap": swap(read(Path("/proc/swaps")), read(Path("/etc/fstab")), read(zram)),
        "programs": [name for name in ("ip", "iptables", "haproxy") if shutil.which(name, path=SEARCH_PATH)],
        "firewall": "ENABLED=yes" in read(Path("/etc/ufw/ufw.conf")) or Path("/run/firewalld").is_dir(),
        # Pods cannot reach systemd-resolved's stub on the host's loopback.
        "resolv_conf": str(resolved)
        if "127.0.0.53" in read(Path("/etc/resolv.conf")) and resolved.exists()
        else "/etc/resolv.conf",
        "has_containerd": _CONTAINERD_CONFIG.exists() or containerd.exists,
        "containerd_root": "".join(map(json.loads, re.findall(r'(?m)^root = (".*")$', read(_CONTAINERD_CONFIG))[:1])),
        "runs_containerd": containerd.running,
        "kernel": kernel,
        "has_bridge_filter": Path("/proc/sys/net/bridge").exists()
        or any(Path("/lib/modules", kernel).glob("kernel/net/bridge/br_netfilter*")),
        **network(),
    }
