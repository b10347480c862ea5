"""Turns a plan into what the roles read, `evenkeel_cluster` and `evenkeel_node`."""

import json

from ...module_utils._https import host_port
from ...module_utils._nodes import CRI_SOCKET_ANNOTATION
from ...module_utils._paths import STATIC_PODS
from ..inventory.settings import Cluster
from ..inventory.versions import RELEASES, minor_of, pause_image
from . import certificates, kubeadm, releases
from .containerd import containerd_files, proxy_variables
from .drift import network_version
from .hosts import Host
from .operating_system import system_settings
from .plan import Plan
from .ports import port_checks
from .state import Json


def _kubelet_config(host: Host) -> str:
    ours = {"maxPods": host.node["kubelet_max_pods"], "resolvConf": host.machine["resolv_conf"]}
    kind = {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
    return (
        json.dumps(ours | host.node["kubelet_config_extra_args"] | kind, indent=2, sort_keys=True, ensure_ascii=False)
        + "\n"
    )


def _node_settings(host: Host, kubelet_version: str) -> Json:
    node = host.node
    role_taints = [kubeadm.CONTROL_PLANE_TAINT] if node["control_plane"] and not node["worker"] else []
    taints = {(taint["key"], taint["effect"]): taint for taint in (*role_taints, *node["node_taints"])}
    release = RELEASES.get(minor_of(kubelet_version))
    # kubeadm sets this last, so a resumed join can lack it, and its upgrade needs it.
    socket = {CRI_SOCKET_ANNOTATION: kubeadm.CRI_SOCKET} if release and release.annotates_cri_socket else {}
    return {"labels": node["node_labels"], "taints": list(taints.values()), "annotations": socket}


def _addresses(cluster: Cluster, host: Host) -> list[str]:
    return [host.address, host.address6] if cluster["ipv6_stack"] else [host.address]


def static_pod_config(cluster: Cluster, host: Host, etcd_tag: str = "") -> list[Json]:
    """The inventory's settings at the versions that run, since only kubeadm's upgrade moves those."""
    running = cluster.copy()
    running["kube_version"], running["etcd_image_tag"] = host.apiserver_version, etcd_tag or host.image_tag("etcd")
    return kubeadm.init_documents(running, host.node, _addresses(cluster, host))


def _static_pods(cluster: Cluster, host: Host, kubeadm_version: str, *, member: bool) -> Json:
    if not (member and host.node["control_plane"]):
        return {}
    return {
        "config": static_pod_config(cluster, host),
        # In the middle of an upgrade, this kubeadm did not write the manifests, and would write others.
        "components": list(STATIC_PODS) if host.apiserver_version == kubeadm_version else [],
        "renew": certificates.are_due(host),
        "reissue": certificates.lacks_or_exceeds_names(cluster, host),
    }


def _peer(plan: Plan, host: Host) -> str:
    """A control plane that can answer for the cluster while this host is out of service."""
    return next((each.label for each in plan.healthy if each.label != host.label), plan.found.api_host.label)


def node_view(
    cluster: Cluster, plan: Plan, host: Host, *, member: bool, versions: dict[str, str] | None = None
) -> Json:
    node, addresses = host.node, _addresses(cluster, host)
    versions = versions or releases.versions(cluster, node, host.seen["versions"] if member or host.has_kubelet else {})
    proxy = proxy_variables(node, cluster["no_proxy"])
    return {
        "name": node["name"],
        "control_plane": node["control_plane"],
        "member": member,
        "peer": _peer(plan, host),
        "static_pods": _static_pods(cluster, host, versions["kubeadm"], member=member),
        "pulls_images": node["control_plane"] and not member,
        "registered": node["name"] in plan.found.live["nodes"],
        "machine": host.machine,
        "proxy": proxy,
        "ca_file": node["https_proxy_cert_file"],
        "versions": versions,
        "system": system_settings(cluster, host, proxy),
        "releases": releases.releases_for(node, versions, host.machine),
        "image_archives": [],
        # A new runtime or kubelet goes onto a node in service only at its turn to restart.
        "held_releases": [
            name
            for name in ("containerd", "runc", "kubelet")
            if member and host.machine["runs_containerd"] and versions[name] != host.seen["versions"].get(name)
        ],
        "containerd": containerd_files(cluster, node, pause_image(cluster["kube_image_repo"], versions["kubelet"])),
        "kubelet_config": _kubelet_config(host),
        "init_config": kubeadm.init_documents(cluster, node, addresses) if node["control_plane"] else [],
        "join_config": kubeadm.join_documents(cluster, node, addresses),
        "settings": _node_settings(host, versions["kubelet"]),
        "port_checks": [] if member else port_checks(cluster, plan, host),
    }


def _apiservers(cluster: Cluster, plan: Plan) -> dict[str, str]:
    """The cluster's control planes, those that are down included, and the ones that this run adds."""
    live = {
        name: node["addresses"][0]
        for name, node in plan.found.live["nodes"].items()
        if node["control_plane"] and node["addresses"]
    }
    joining = {host.node["name"]: host.address for host in plan.new_control_planes}
    return {
        name: host_port(address, cluster["kube_apiserver_port"]) for name, address in sorted((live | joining).items())
    }


def agent(plan: Plan) -> list[str]:
    """The host that stands for the cluster's own work. It delegates to `api_host`, which --limit may hide."""
    working = [label for label in (*plan.newcomers, *plan.members) if label not in plan.problems]
    return [plan.found.api_host.label] if plan.found.api_host.label in working else working[:1]


def cluster_view(cluster: Cluster, plan: Plan) -> Json:
    api_host = plan.found.api_host
    proves = cluster["kube_network_plugin"] != "none"
    return {
        **cluster,
        "url": f"https://{cluster['endpoint']}",
        "api_host": api_host.label,
        "api_config": kubeadm.init_documents(cluster, api_host.node, [api_host.address]),
        "new_control_planes": [host.label for host in plan.new_control_planes],
        "ca_cert": "" if plan.found.founding else plan.found.ca_cert,
        "apiservers": _apiservers(cluster, plan),
        "github_url": api_host.node["github_url"],
        "network_version": network_version(cluster, plan.found.live["record"]),
        "network_manifest": None,
        "proves": proves,
        "first_proof_timeout": min(cluster["node_wait_timeout"], 15),
        "spreads_dns": proves and bool(plan.new_control_planes),
        "stale_nodes": plan.stale_nodes,
        "stale_members": plan.stale_members,
    }
