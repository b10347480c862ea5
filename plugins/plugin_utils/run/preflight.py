"""Checks on hosts before anything changes. Each finding gives the value and the remedy."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator

from ..inventory.settings import Cluster
from ..inventory.versions import RELEASES, minor_of
from .hosts import Host
from .state import Json
from .systems import ARCHITECTURES, SYSTEMS, system_of

KUBELET_PORT = 10250
ETCD_PORTS = (2379, 2380)
_LOCAL_CONTROL_PLANE_PORTS = (2381, 10257, 10259)
_NEEDS = {
    True: {"cpus": 2, "memory_mib": 1700, "free_mib": 4096},
    False: {"cpus": 1, "memory_mib": 900, "free_mib": 2048},
}
_UNITS = {"cpus": "CPUs", "memory_mib": "MiB of memory", "free_mib": "MiB of free disk for containerd"}
MAX_CLOCK_SKEW = 10
SLOW_FSYNC_MS = 10


def check_cgroups(cluster: Cluster, host: Host) -> Iterator[str]:
    if host.machine["cgroup_version"] == 1 and not RELEASES[minor_of(cluster["kube_version"])].runs_on_cgroup_v1:
        yield (
            f"It uses cgroup v1, on which Kubernetes {cluster['kube_version']} does not start. "
            "Boot it with systemd.unified_cgroup_hierarchy=1."
        )


def _platform(cluster: Cluster, host: Host) -> Iterator[str]:
    machine = host.machine
    if not system_of(machine["os"]):
        supported = ", ".join(system.title for system in SYSTEMS.values())
        yield f"It runs {machine['os']['id']} {machine['os']['version']}. Install one of: {supported}."
    if machine["architecture"] not in ARCHITECTURES:
        yield f"Its architecture is {machine['architecture']}. Use an amd64 or arm64 machine."
    if not machine["systemd"]:
        yield "It did not boot with systemd. Use a host that does."
    yield from check_cgroups(cluster, host)
    if machine["has_containerd"] and not host.seen["versions"]:
        yield "It has a containerd that evenkeel.k8s did not install. Remove that, and /etc/containerd/config.toml."


def _resources(host: Host) -> Iterator[str]:
    machine = host.machine
    for resource, needed in _NEEDS[host.node["control_plane"]].items():
        if machine[resource] < needed:
            yield f"It has {machine[resource]} {_UNITS[resource]}. Give it at least {needed}."
    if machine["swap"] and host.node["kubelet_config_extra_args"].get("failSwapOn") is not False:
        yield (
            f"It has swap: {', '.join(machine['swap'])}. Run `swapoff -a` and turn it off for the next boot too, "
            "or set failSwapOn: false in kubelet_config_extra_args."
        )


def _network(cluster: Cluster, host: Host) -> Iterator[str]:
    machine = host.machine
    if "ip" not in machine["programs"]:
        yield "It has no `ip` program. Install iproute2."
        return
    addresses = {"ip": host.address, "ip6": host.address6} if cluster["ipv6_stack"] else {"ip": host.address}
    for variable, address in addresses.items():
        if not address:
            yield f"It has no default route to take its address from. Set `{variable}`."
        elif address not in machine["addresses"]:
            yield f"{address} is none of its addresses ({', '.join(machine['addresses'])}). Correct `{variable}`."
    ports = {KUBELET_PORT} if host.is_blank else set()
    if host.is_blank and host.node["control_plane"]:
        ports |= {cluster["kube_apiserver_port"], *ETCD_PORTS, *_LOCAL_CONTROL_PLANE_PORTS}
    if cluster["local_load_balancer"] and not host.seen["versions"]:
        ports.add(cluster["endpoint_port"])
    for port in sorted(ports.intersection(machine["listening"])):
        yield f"Port {port} is in use. Stop what listens there."


def check_newcomer(cluster: Cluster, host: Host) -> list[str]:
    return [*_platform(cluster, host), *_resources(host), *_network(cluster, host)]


def check_member(host: Host, node: Json) -> list[str]:
    """A node's settings that cannot change while it has pods."""
    ip6 = next((address for address in node.get("addresses", ()) if ":" in address), None)
    pairs = {
        "containerd_storage_dir": (host.machine["containerd_root"], host.node["containerd_storage_dir"]),
        "ip6": (ip6, host.node["ip6"]),
    }
    return _cannot_change({what: (has, wanted) for what, (has, wanted) in pairs.items() if has and wanted})


def _cannot_change(pairs: dict[str, tuple[str, str]]) -> list[str]:
    return [
        f"Its {what} is {has}, and the inventory says {wanted}. That cannot change: set it back, or run `remove_node`."
        for what, (has, wanted) in pairs.items()
        if has != wanted
    ]


def check_ownership(host: Host, ca_cert: str) -> list[str]:
    way_out = "Take it out of the inventory, or wipe it."
    if not host.is_blank and not host.record:
        return [f"It holds Kubernetes state that evenkeel.k8s did not create ({host.seen['state'][0]}). {way_out}"]
    if ca_cert and host.seen["ca_cert"].strip() not in ("", ca_cert.strip()):
        return [f"It belongs to another cluster: its CA is not this cluster's. {way_out}"]
    return []


def check_identity(host: Host, ca_cert: str) -> list[str]:
    """Whether a host that holds Kubernetes state is the node of this cluster that the inventory says it is."""
    record = host.record
    if (foreign := check_ownership(host, ca_cert)) or host.is_blank:
        return foreign
    roles = {True: "control plane", False: "worker"}
    pairs = {
        "name": (record["name"], host.node["name"]),
        "address": (record["address"], host.address),
        "role": (roles[bool(record["api_url"])], roles[host.node["control_plane"]]),
    }
    return _cannot_change(pairs)


def check_together(hosts: list[Host], newcomers: set[str]) -> Iterator[tuple[str, str]]:
    """Findings that need several hosts. Only newcomers get them."""
    remedies: dict[str, tuple[Callable[[Host], str], str]] = {
        "machine ID": (lambda host: host.machine["machine_id"], "Empty /etc/machine-id and reboot."),
        "product UUID": (lambda host: host.machine["product_uuid"], "Give the virtual machine its own."),
        "address": (lambda host: host.address, "Set `ip` to an address that is its own."),
    }
    for what, (identity, remedy) in remedies.items():
        owners = defaultdict(list)
        for host in hosts:
            owners[identity(host)].append(host.label)
        for value, labels in owners.items():
            for label in newcomers.intersection(labels) if value and labels[1:] else ():
                other = labels[labels[0] == label]
                yield label, f"Its {what}, {value}, is also {other}'s. {remedy}"

    # A clock is known only as a range, since the answer took time to arrive.
    clocks = [host.seen["clock"] for host in hosts if host.node["control_plane"]]
    earliest, latest = (statistics.median_low(bounds) for bounds in zip(*clocks, strict=True))
    for host in hosts:
        skew = max(host.seen["clock"][0] - latest, earliest - host.seen["clock"][1])
        if host.label in newcomers and skew > MAX_CLOCK_SKEW:
            yield (
                host.label,
                f"Its clock is {skew:.0f} s off the control planes'. Synchronise it, for example with chrony.",
            )


def warnings(host: Host) -> Iterator[str]:
    if host.seen.get("fsync_ms", 0) > SLOW_FSYNC_MS:
        yield (
            f"{host.label}: a synced write under /var/lib/etcd takes {host.seen['fsync_ms']} ms, and etcd wants under "
            f"{SLOW_FSYNC_MS}. Expect timeouts; give it a faster disk."
        )
