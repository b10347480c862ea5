"""What `validate` prints and writes."""

import textwrap
from typing import Any

from .kubespray import DONE_DIFFERENTLY
from .resolve import Resolved
from .secrets import without_secrets

MAX_LISTED_NODES = 50


def report(resolved: Resolved) -> dict[str, Any]:
    cluster, nodes = resolved.cluster, resolved.nodes.values()
    return {
        "control_plane": sorted(node["name"] for node in nodes if node["control_plane"]),
        "workers": sorted(node["name"] for node in nodes if node["worker"]),
        "kube_version": cluster["kube_version"],
        "endpoint": cluster["endpoint"],
        "kube_network_plugin": cluster["kube_network_plugin"],
        "pod_ranges": cluster["pod_ranges"],
        "service_ranges": cluster["service_ranges"],
        "dns_domain": cluster["dns_domain"],
        "proxies": _proxies(resolved),
        "no_proxy": cluster["no_proxy"],
        "artifacts_dir": cluster["artifacts_dir"],
        "nodes": {
            host: {
                "name": node["name"],
                "ip": node["ip"],
                "ip6": node["ip6"],
                "labels": node["node_labels"],
                "taints": node["node_taints"],
            }
            for host, node in resolved.nodes.items()
        },
        "warnings": resolved.warnings,
        "unused": resolved.unused,
    }


def _proxies(resolved: Resolved) -> list[str]:
    urls = {url for node in resolved.nodes.values() for url in (node["http_proxy"], node["https_proxy"]) if url}
    return sorted({str(without_secrets(url)) for url in urls})


def _table(rows: list[tuple[str, ...]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)


def _nodes(resolved: Resolved) -> str:
    nodes = sorted(resolved.nodes.values(), key=lambda node: (not node["control_plane"], node["name"]))
    rows: list[tuple[str, ...]] = [
        (
            node["name"],
            ", ".join(["control plane"] * node["control_plane"] + ["worker"] * node["worker"]),
            ", ".join(filter(None, (node["ip"] or "address of the default route", node["ip6"]))),
        )
        for node in nodes[:MAX_LISTED_NODES]
    ]
    more = len(nodes) - len(rows)
    return _table(rows) + (f"\n  and {more} more, which -e report_file=PATH lists" if more else "")


def describe(resolved: Resolved) -> str:
    cluster = resolved.cluster
    balancer = "a load balancer on each node" if cluster["local_load_balancer"] else "your load balancer"
    proxies = _proxies(resolved)
    rows: list[tuple[str, ...]] = [
        ("Kubernetes", cluster["kube_version"]),
        ("API endpoint", f"{cluster['endpoint']} ({balancer})"),
        ("Pod network", cluster["kube_network_plugin"]),
        ("Pods", ", ".join(cluster["pod_ranges"])),
        ("Services", ", ".join(cluster["service_ranges"])),
        ("DNS", f"{cluster['dns_domain']} at {cluster['dns_service_ip']}"),
        ("kube-proxy", "none" if cluster["kube_proxy_remove"] else cluster["kube_proxy_mode"]),
        ("Images", cluster["kube_image_repo"]),
        ("Artifacts", cluster["artifacts_dir"]),
        ("Proxy", ", ".join(proxies) or "none"),
    ]
    if proxies:
        rows.append(("no_proxy", cluster["no_proxy"]))
    return f"Cluster {cluster['cluster_name']}\n{_table(rows)}\n\nNodes\n{_nodes(resolved)}"


def describe_unused(unused: list[str]) -> str:
    sections = []
    if notes := [(name, DONE_DIFFERENTLY[name]) for name in unused if name in DONE_DIFFERENTLY]:
        sections.append(f"Not read, because it is done differently\n{_table(list(notes))}")
    if others := [name for name in unused if name not in DONE_DIFFERENTLY]:
        names = textwrap.fill(", ".join(others), width=100, initial_indent="  ", subsequent_indent="  ")
        sections.append(f"Not read\n{names}")
    return "\n\n".join(sections)
