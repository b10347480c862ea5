"""Root file systems and programs, from Debian and conda-forge."""

import shlex
from collections.abc import Sequence
from pathlib import Path
lazy import asyncio

lazy import rattler

from .cache import cached
from .process import run

OLD_STABLE = "bookworm"
STABLE = "trixie"
TESTING = "forky"  # For containerd 2.
CNI_VERSION = "1.3.0"
COREDNS_VERSION = "1.8.4"

BOOTABLE = ("systemd", "systemd-sysv", "dbus", "iproute2", "procps", "ca-certificates", "curl")
LOGIN_USER = "admin"

# Units that would act on the machine's kernel or devices, or wake up in the middle of a measurement.
MASKED_UNITS = (
    "apt-daily-upgrade.timer",
    "apt-daily.timer",
    "console-getty.service",
    "dev-hugepages.mount",
    "dpkg-db-backup.timer",
    "fstrim.timer",
    "getty.target",
    "proc-sys-fs-binfmt_misc.automount",
    "proc-sys-fs-binfmt_misc.mount",
    "sys-fs-fuse-connections.mount",
    "sys-kernel-config.mount",
    "sys-kernel-debug.mount",
    "sys-kernel-tracing.mount",
    "systemd-binfmt.service",
    "systemd-modules-load.service",
    "systemd-udevd.service",
)


def debian(name: str, suite: str, variant: str, packages: Sequence[str], *options: str) -> Path:
    arguments = (
        f"--variant={variant}",
        f"--include={','.join(packages)}",
        # Caching mirrors serve indexes past their dates.
        '--aptopt=Acquire::Check-Valid-Until "false"',
        '--aptopt=Acquire::Check-Date "false"',
        *options,
        suite,
    )
    # In its own mount namespace, a killed build leaves no /dev or /sys mounted in the cache.
    return cached(name, arguments, lambda root: run("unshare", "--mount", "mmdebstrap", *arguments, root))


def bootable(name: str, suite: str, packages: Sequence[str], *commands: str) -> Path:
    script = " && ".join((f"systemctl mask {' '.join(MASKED_UNITS)}", ": > /etc/machine-id", *commands))
    hook = f'--customize-hook=chroot "$1" sh -c {shlex.quote(script)}'
    return debian(name, suite, "minbase", (*BOOTABLE, *packages), hook)


def node_root(suite: str = STABLE) -> Path:
    return bootable(
        "node-root",
        suite,
        ("openssh-server", "sudo", "python3", "iptables", "kmod", "libseccomp2"),
        f"useradd --create-home --shell /bin/bash {LOGIN_USER}",
        f"echo '{LOGIN_USER} ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/{LOGIN_USER}",
        # The package's own script skips this when the builder has PYTHONDONTWRITEBYTECODE set.
        "python3 -m compileall -q /usr/lib/python3.*",
    )


def gateway_root() -> Path:
    return bootable("gateway-root", STABLE, ("haproxy", "squid", "nginx", "docker-registry", "dnsmasq", "socat"))


def unpacked(name: str, suite: str, packages: Sequence[str]) -> Path:
    """The files of some packages and their dependencies, with the archives themselves in `debs`."""
    keep_archives = '--extract-hook=mkdir "$1/debs" && cp "$1"/var/cache/apt/archives/*.deb "$1/debs"'
    return debian(name, suite, "extract", packages, keep_archives)


def programs() -> Path:
    packages = ("containerd", "runc", "etcd-server", "etcd-client", "catatonit", "busybox-static")
    return unpacked("programs", TESTING, packages)


def old_runc() -> Path:
    """For Debian 12, whose glibc is too old for the one in `programs`."""
    return unpacked("old-runc", OLD_STABLE, ("runc",))


def program_version(package: str, tree: Path | None = None) -> str:
    """The maker's version of a package in `programs`, which moves with Debian's testing suite, or in `tree`."""
    (archive,) = (tree or programs()).glob(f"debs/{package}_*.deb")
    return archive.name.split("_")[1].split("-")[0].split("+")[0].split("~")[0]


def packet_filter_tools() -> Path:
    return unpacked("packet-filter-tools", STABLE, ("iptables", "nftables", "conntrack"))


def installable_archives() -> Path:
    # Ansible's apt module installs python3-apt by itself.
    return unpacked("installable", STABLE, ("iptables", "haproxy", "python3-apt")) / "debs"


def conda(name: str, *specs: str) -> Path:
    async def install(prefix: Path) -> None:
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, show_progress=False)

    return cached(name, specs, lambda prefix: asyncio.run(install(prefix)))


def kubernetes(version: str) -> Path:
    return conda(f"kubernetes-{version}", f"kubernetes=={version}") / "bin"


def cni_plugins() -> Path:
    return conda("cni-plugins", f"cni-plugins=={CNI_VERSION}") / "lib/cni"


def coredns() -> Path:
    return conda("coredns", f"coredns=={COREDNS_VERSION}") / "bin/coredns"
