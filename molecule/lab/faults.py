"""Faults, injected from outside the collection. Each has a function that undoes it."""

import sys

from . import gateway, network, paths
from .host import Host
from .process import wait_until

HOLD_ROUTES_MARKER = "/etc/lab/hold-routes"
KUBELET_DELAY_DROP_IN = "/run/systemd/system/kubelet.service.d/lab-delay.conf"
FLAP_UNIT = "lab-flap.service"

CUT_CONNECTIONS = "; ".join(
    f"shutdown sessions server control_planes/cp{number + 1}" for number in range(network.MAX_CONTROL_PLANES)
)
REFUSE = f"disable frontend api; {CUT_CONNECTIONS}"
ACCEPT = "enable frontend api"


def hang_load_balancer() -> None:
    """Cut open connections; new ones are established and never answered."""
    heal_load_balancer()
    gateway.load_balancer_command(f"set maxconn frontend api 0; {CUT_CONNECTIONS}")


def refuse_load_balancer() -> None:
    """Cut open connections and refuse new ones."""
    heal_load_balancer()
    gateway.load_balancer_command(REFUSE)


def flap_load_balancer(up: float = 1, down: float = 2) -> None:
    """Refuse for `down` seconds and work for `up` seconds, until healed."""
    heal_load_balancer()
    send = f"socat - {gateway.LOAD_BALANCER_SOCKET}"
    loop = f"while :; do echo '{REFUSE}' | {send}; sleep {down}; echo '{ACCEPT}' | {send}; sleep {up}; done"
    gateway.HOST.exec("systemd-run", "--collect", f"--unit={FLAP_UNIT}", "sh", "-c", loop)


def heal_load_balancer() -> None:
    gateway.HOST.exec("systemctl", "stop", FLAP_UNIT, check=False)  # It exists only while flapping.
    gateway.load_balancer_command(f"set maxconn frontend api {gateway.LOAD_BALANCER_CONNECTIONS}; {ACCEPT}")


def process_ids(host: str, process: str) -> list[str]:
    return Host(host).exec("pidof", process, check=False).stdout.split()


def freeze(host: str, process: str, timeout: float = 300) -> None:
    """Suspend a program on a host, waiting for it to appear if need be."""
    pids = wait_until(lambda: process_ids(host, process), f"{process} to run on {host}", timeout)
    Host(host).exec("kill", "-STOP", *pids)


def thaw(host: str, process: str) -> None:
    if pids := process_ids(host, process):
        Host(host).exec("kill", "-CONT", *pids)


def delay_kubelet(host: str, seconds: float) -> None:
    """Delay every start of the kubelet's unit until the host reboots, even if the unit is not installed yet."""
    drop_in = f"[Service]\nExecStartPre=/bin/sleep {seconds}\nTimeoutStartSec=infinity\n"
    Host(host).exec("install", "-D", "--mode=644", "/dev/stdin", KUBELET_DELAY_DROP_IN, stdin=drop_in)
    Host(host).exec("systemctl", "daemon-reload")


def undelay_kubelet(host: str) -> None:
    Host(host).shell(f"rm -f {KUBELET_DELAY_DROP_IN}; systemctl daemon-reload")


def hold_routes(host: str) -> None:
    """Let the node become Ready with no route to other nodes' pods. Routes that it has are withdrawn."""
    Host(host).write(HOLD_ROUTES_MARKER, "")


def release_routes(host: str) -> None:
    Host(host).path(HOLD_ROUTES_MARKER).unlink(missing_ok=True)


def proxy_off() -> None:
    gateway.HOST.exec("systemctl", "stop", "squid")


def proxy_on() -> None:
    gateway.HOST.exec("systemctl", "start", "squid")


def delay_ssh(seconds: float) -> None:
    """Add to the round trip of each new SSH connection."""
    relay = f"ProxyCommand {sys.executable} -I {paths.PACKAGE / 'slow_link.py'} {seconds} "
    paths.SSH_CONFIG.write_text(paths.SSH_CONFIG.read_text().replace("ProxyCommand ", relay))
