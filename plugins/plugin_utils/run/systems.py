"""The operating systems and architectures that nodes may run."""

import re
from dataclasses import dataclass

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
SYSTEMS = {
    "debian": System("Debian 12 or 13", (12,), (13,), "apt", _DEBIAN_PACKAGES),
    "ubuntu": System("Ubuntu 22.04 to 26.04", (22, 4), (26, 4), "apt", _DEBIAN_PACKAGES),
    "rhel": System("the RHEL 9 or 10 family", (9,), (10,), "dnf", {"iptables": "iptables-nft", "haproxy": "haproxy"}),
}
# Oracle Linux does not name RHEL in ID_LIKE, as the other rebuilds do.
_RHEL_REBUILDS = {"rhel", "ol"}


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def system_of(release: Json) -> System | None:
    system = SYSTEMS.get("rhel" if _RHEL_REBUILDS & {release["id"], *release["like"]} else release["id"])
    if system and system.oldest <= numbers(release["version"])[: len(system.oldest)] <= system.newest:
        return system
    return None
