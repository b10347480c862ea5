"""The operating systems and architectures that nodes may run."""

from dataclasses import dataclass

from ..inventory.versions import numbers
from .state import Json

ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


@dataclass(frozen=True)
class System:
    title: str
    oldest: tuple[int, ...]
    newest: tuple[int, ...]
    package_manager: str
    packages: dict[str, str]


_DEBIAN_PACKAGES = {"iptables": "iptables", "haproxy": "haproxy"}
# Without the version, dnf could bring the modules of a newer kernel than the one that runs.
_RHEL_PACKAGES = {"iptables": "iptables-nft", "haproxy": "haproxy", "br_netfilter": "kernel-modules-extra-{kernel}"}
SYSTEMS = {
    "debian": System("Debian 12 or 13", (12,), (13,), "apt", _DEBIAN_PACKAGES),
    "ubuntu": System("Ubuntu 22.04 to 26.04", (22, 4), (26, 4), "apt", _DEBIAN_PACKAGES),
    "rhel": System("the RHEL 9 or 10 family", (9,), (10,), "dnf", _RHEL_PACKAGES),
}
# Oracle Linux does not name RHEL in ID_LIKE, as the other rebuilds do.
_RHEL_REBUILDS = {"rhel", "ol"}


def system_of(release: Json) -> System | None:
    system = SYSTEMS.get("rhel" if _RHEL_REBUILDS & {release["id"], *release["like"]} else release["id"])
    if system and system.oldest <= numbers(release["version"])[: len(system.oldest)] <= system.newest:
        return system
    return None
