"""What follows from the settings. A setting that was a mistake is None here, so that the other checks still run."""

from collections.abc import Iterator
from typing import Any, cast

lazy from netaddr import IPNetwork

from . import no_proxy
from .addresses import as_ip, join_host_port
from .settings import LOCAL_ENDPOINT, Cluster, Node
from .versions import pause_image

DNS_SERVICE_INDEX = 10  # kubeadm's choice


def _endpoint(settings: dict[str, Any]) -> tuple[str, int]:
    if not (balancer := settings["loadbalancer_apiserver"]):
        return LOCAL_ENDPOINT
    host = settings["apiserver_loadbalancer_domain_name"] or balancer["address"] or ""
    return host, balancer["port"] or settings["kube_apiserver_port"]


def _ranges(settings: dict[str, Any], name: str) -> list[str]:
    return list(filter(None, [settings[name], settings["ipv6_stack"] and settings[f"{name}_ipv6"]]))


def _cluster_exemptions(cluster: dict[str, Any]) -> Iterator[str]:
    balancer = cluster["loadbalancer_apiserver"] or {}
    yield from filter(None, (balancer.get("address"), cluster["apiserver_loadbalancer_domain_name"]))
    yield from filter(None, (".svc", cluster["dns_domain"], *cluster["pod_ranges"], *cluster["service_ranges"]))
    for name in ("no_proxy", "additional_no_proxy", "additional_no_proxy_list"):
        yield from cluster[name] or ()


def _member_exemptions(nodes: dict[str, Node], exclude_workers: bool) -> Iterator[str]:
    for host, node in nodes.items():
        if node["control_plane"] or not exclude_workers:
            for entry in filter(None, (host, node["name"], node["ip"], node["ip6"], node["ansible_host"])):
                yield str(as_ip(entry) or entry.lower())


def derive_cluster(settings: dict[str, Any], nodes: dict[str, Node]) -> Cluster:
    host, port = _endpoint(settings)
    services = IPNetwork(settings["kube_service_addresses"] or "0.0.0.0/0")
    cluster = settings | {
        "dns_domain": settings["dns_domain"] or settings["cluster_name"],
        "endpoint_host": host,
        "endpoint_port": port,
        "endpoint": join_host_port(host, port),
        "local_load_balancer": not settings["loadbalancer_apiserver"],
        "pod_ranges": _ranges(settings, "kube_pods_subnet"),
        "service_ranges": _ranges(settings, "kube_service_addresses"),
        "dns_service_ip": str(services[min(DNS_SERVICE_INDEX, services.size - 1)]),
        "pause_image": pause_image(settings["kube_image_repo"], settings["kube_version"] or ""),
        "control_planes": sorted(host for host, node in nodes.items() if node["control_plane"]),
        "has_workers": any(node["worker"] for node in nodes.values()),
    }
    if balancer := settings["loadbalancer_apiserver"]:
        cluster["loadbalancer_apiserver"] = {"address": balancer["address"] or host, "port": port}
    shared = list(_cluster_exemptions(cluster))
    members = _member_exemptions(nodes, exclude_workers=settings["no_proxy_exclude_workers"] is not False)
    cluster["no_proxy_without_members"] = no_proxy.render(shared)
    cluster["no_proxy"] = no_proxy.render([*shared, *members])
    return cast(Cluster, cluster)
