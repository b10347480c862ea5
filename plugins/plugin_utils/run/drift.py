"""Compares the inventory with the settings that the running cluster was made with."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from ..inventory.settings import Cluster
from ..inventory.versions import DEFAULT_VERSIONS
from .kubeadm import cluster_configuration
from .state import Json, Mode

# Variables, and where kubeadm keeps them.
_SHAPE = {
    "the API endpoint": "controlPlaneEndpoint",
    "kube_pods_subnet": "networking.podSubnet",
    "kube_service_addresses": "networking.serviceSubnet",
    "dns_domain": "networking.dnsDomain",
    "kube_image_repo": "imageRepository",
}
_CONTROL_PLANE = {
    "cluster_name": "clusterName",
    "kube_proxy_remove": "proxy.disabled",
    "supplementary_addresses_in_ssl_keys": "apiServer.certSANs",
    "kube_kubeadm_apiserver_extra_args": "apiServer.extraArgs",
    "kube_kubeadm_controller_extra_args or kube_network_node_prefix": "controllerManager.extraArgs",
    "kube_kubeadm_scheduler_extra_args": "scheduler.extraArgs",
    "etcd_heartbeat_interval or etcd_election_timeout": "etcd.local.extraArgs",
    "etcd_image_tag": "etcd.local.imageTag",
}
# Those that kubeadm does not keep are in our own ConfigMap.
_RECORDED_SHAPE = ("kube_network_plugin", "kube_apiserver_port")
_RECORDED = (*_RECORDED_SHAPE, "kube_proxy_mode", "kube_proxy_strict_arp", "kube_proxy_conntrack_max_per_core")


def network_version(cluster: Cluster, record: Json) -> str:
    """Our default applies only to a new cluster."""
    settings: Mapping[str, Any] = cluster
    plugin = cluster["kube_network_plugin"]
    return str(settings.get(f"{plugin}_version") or record.get("network_version") or DEFAULT_VERSIONS.get(plugin, ""))


def cluster_record(cluster: Cluster, record: Json) -> Json:
    settings: Mapping[str, Any] = cluster
    data = {"format": "1", "network_version": network_version(cluster, record)} | {
        name: str(settings[name]) for name in _RECORDED
    }
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "evenkeel", "namespace": "kube-system"},
        "data": data,
    }


def _value(config: Json, path: str) -> str:
    value: Any = config
    for key in path.split("."):
        value = (value or {}).get(key)
    if isinstance(value, list):
        value = " ".join(
            sorted(f"--{each['name']}={each['value']}" if isinstance(each, dict) else each for each in value)
        )
    return json.dumps(value).strip('"') if value else "unset"


def differences(mode: Mode, cluster: Cluster, live: Json) -> Iterator[str]:
    """`scale` minds only what a new worker would get wrong."""
    running = yaml.safe_load(live["kubeadm_config"]) or {}
    if (version := running.get("kubernetesVersion", "").lstrip("v")) != cluster["kube_version"]:
        yield (
            f"kube_version is {cluster['kube_version']}, and the cluster runs {version}. Set it back: "
            f"`{mode}` never changes a cluster's version, which is the job of `upgrade_cluster`."
        )
    wanted, record = cluster_configuration(cluster), cluster_record(cluster, live["record"])["data"]
    paths, recorded = (_SHAPE, _RECORDED_SHAPE) if mode == "scale" else (_SHAPE | _CONTROL_PLANE, _RECORDED)
    pairs = {name: (_value(wanted, path), _value(running, path)) for name, path in paths.items()}
    pairs |= {name: (record[name], live["record"].get(name, record[name])) for name in recorded}
    for name, (asked, has) in pairs.items():
        if asked != has:
            yield f"{name} is {asked} in the inventory and {has} in the cluster. It cannot change: set it back."
