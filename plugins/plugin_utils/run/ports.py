"""The ports between a newcomer and the control planes that a firewall must let through."""

from ..inventory.settings import Cluster
from .hosts import Host
from .plan import Plan
from .preflight import ETCD_PORTS, KUBELET_PORT
from .state import Json

VXLAN_PORTS = {"calico": 4789, "flannel": 8472}


def _targets(host: Host, purposes: dict[int, str], protocol: str = "tcp") -> list[Json]:
    return [
        {"host": host.label, "address": host.address, "port": port, "protocol": protocol, "purpose": purpose}
        for port, purpose in purposes.items()
    ]


def port_checks(cluster: Cluster, plan: Plan, host: Host) -> list[Json]:
    apiserver = {cluster["kube_apiserver_port"]: "the apiserver"}
    control_plane = apiserver | dict.fromkeys(ETCD_PORTS, "etcd")
    if host.node["control_plane"]:
        served, used = control_plane, control_plane
    else:
        served, used = {}, apiserver if cluster["local_load_balancer"] else {}
    inbound = _targets(host, served | {KUBELET_PORT: "the kubelet"})
    # Silence on UDP proves a block only where nothing listens yet and the host's own firewall is the suspect.
    vxlan = VXLAN_PORTS.get(cluster["kube_network_plugin"])
    if vxlan and host.machine["firewall"] and not host.seen["versions"]:
        inbound += _targets(host, {vxlan: "the pod network"}, "udp")
    peers = [plan.hosts[label] for label in cluster["control_planes"] if label in plan.hosts and label != host.label]
    outbound = [target for peer in peers for target in _targets(peer, used)]
    checks = [("inbound", plan.found.api_host.label, inbound), ("outbound", host.label, outbound)]
    return [{"direction": way, "source": source, "targets": targets} for way, source, targets in checks if targets]
