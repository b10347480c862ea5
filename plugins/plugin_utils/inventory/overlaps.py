"""Finds address ranges that collide with each other, with nodes or with the load balancer."""

from collections.abc import Iterable, Mapping
from itertools import combinations

lazy from netaddr import IPNetwork

from .addresses import as_ip
from .findings import some_of
from .settings import Cluster


def _ranges(cluster: Cluster) -> dict[str, IPNetwork]:
    ranges = {
        "kube_pods_subnet": cluster["kube_pods_subnet"],
        "kube_service_addresses": cluster["kube_service_addresses"],
    }
    if cluster["ipv6_stack"]:
        ranges["kube_pods_subnet_ipv6"] = cluster["kube_pods_subnet_ipv6"]
        ranges["kube_service_addresses_ipv6"] = cluster["kube_service_addresses_ipv6"]
    return {name: IPNetwork(value) for name, value in ranges.items() if value}


def find_overlaps(cluster: Cluster, addresses: Mapping[str, Iterable[str | None]]) -> list[str]:
    """One message for each collision. `addresses` maps hosts to theirs; what is no IP address is passed over."""
    ranges = _ranges(cluster)
    messages = [
        f"{name} {network} overlaps {other_name} {other}. Move one of them."
        for (name, network), (other_name, other) in combinations(ranges.items(), 2)
        if network in other or other in network
    ]
    owners = dict(addresses)
    if balancer := cluster["loadbalancer_apiserver"]:
        owners["loadbalancer_apiserver"] = [balancer["address"], cluster["apiserver_loadbalancer_domain_name"]]
    ips = [(owner, ip) for owner, own in owners.items() for each in set(own) if (ip := as_ip(each or "")) is not None]
    for name, network in ranges.items():
        if inside := [f"{owner} ({ip})" for owner, ip in ips if ip in network]:
            messages.append(
                f"{name} {network} overlaps the address of {some_of(inside)}. "
                "Choose a range that your network does not use."
            )
    return messages
