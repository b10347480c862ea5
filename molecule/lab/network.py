"""Two bridges in a namespace that has no uplink, and the addresses on them."""

import re
from pathlib import Path

from . import paths
from .process import Command, LabError, run

SWITCH = paths.STATE / "switch.netns"

# Ranges reserved for documentation.
PRIMARY = "203.0.113."
SECONDARY = "198.51.100."
IPV6 = "2001:db8::"

GATEWAY, CONTROLLER, LOAD_BALANCER = 1, 2, 3
MAX_CONTROL_PLANES = 5
MAX_WORKERS = 150


def host_number(name: str) -> int:
    """The last part of each of a host's addresses."""
    if name == "gateway":
        return GATEWAY
    if match := re.fullmatch(r"(cp|w)([1-9][0-9]*)", name):
        base, limit = (10, MAX_CONTROL_PLANES) if match[1] == "cp" else (100, MAX_WORKERS)
        if int(match[2]) <= limit:
            return base + int(match[2])
    raise LabError(f"{name!r} is not a host name: use cp1 to cp{MAX_CONTROL_PLANES} or w1 to w{MAX_WORKERS}")


def inside(namespace: Path) -> Command:
    return ("nsenter", f"--net={namespace}")


def configure(namespace: Path, *ip_commands: str) -> None:
    run(*inside(namespace), "ip", "-batch", "-", stdin="\n".join(ip_commands) + "\n")


def create_namespace(namespace: Path) -> None:
    namespace.touch()
    # A new namespace inherits the machine's IPv4 forwarding, and the gateway must not forward.
    run("unshare", f"--net={namespace}", "sh", "-c", "echo 0 > /proc/sys/net/ipv4/ip_forward")
    configure(namespace, "link set lo up")


def create_switch() -> None:
    create_namespace(SWITCH)
    for bridge, prefix in (("br0", PRIMARY), ("br1", SECONDARY)):
        configure(
            SWITCH,
            # Without an address of its own, a bridge changes it as hosts come and go.
            f"link add {bridge} address 02:00:00:00:0{bridge[-1]}:{CONTROLLER:02x} up type bridge",
            f"address add {prefix}{CONTROLLER}/24 dev {bridge}",
        )
    configure(SWITCH, f"address add {IPV6}{CONTROLLER}/64 dev br0 nodad")


def plug(name: str, namespace: Path) -> None:
    number = host_number(name)
    create_namespace(namespace)
    configure(
        SWITCH,
        *(
            # A fixed MAC address keeps the neighbours' caches right across a reboot.
            f"link add {name}-{index} master br{index} up type veth"
            f" peer name eth{index} address 02:00:00:00:0{index}:{number:02x} netns {namespace}"
            for index in (0, 1)
        ),
    )
    configure(
        namespace,
        "link set eth0 up",
        "link set eth1 up",
        f"address add {PRIMARY}{number}/24 dev eth0",
        f"address add {IPV6}{number}/64 dev eth0 nodad",
        f"address add {SECONDARY}{number}/24 dev eth1",
    )
    if number == GATEWAY:
        configure(
            namespace,
            f"address add {PRIMARY}{LOAD_BALANCER}/24 dev eth0",
            f"address add {IPV6}{LOAD_BALANCER}/64 dev eth0 nodad",
        )
    else:
        configure(namespace, f"route add default via {PRIMARY}{GATEWAY}", f"route add default via {IPV6}{GATEWAY}")


def unplug(name: str) -> None:
    for index in (0, 1):
        run(*inside(SWITCH), "ip", "link", "delete", f"{name}-{index}", check=False)  # It may be unplugged already.
