"""Compares the inventory with the cluster-wide settings that the running cluster has."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from ..inventory.settings import Cluster
from ..inventory.versions import DEFAULT_VERSIONS
from .kubeadm import cluster_configuration, kube_proxy_configuration
from .state import Json

# What cannot change, and where kubeadm keeps it. A new worker depends on the first group.
_SHAPE = {
    "the API endpoint": "controlPlaneEndpoint",
    "kube_pods_subnet": "networking.podSubnet",
    "kube_service_addresses": "networking.serviceSubnet",
    "dns_domain": "networking.dnsDomain",
    "kube_image_repo": "imageRepository",
}
_CONTROL_PLANE_SHAPE = {
    "cluster_name": "clusterName",
    "kube_proxy_remove": "proxy.disabled",
    "kube_network_node_prefix": "controllerManager.extraArgs.node-cidr-mask-size-ipv4",
    "kube_network_node_prefix_ipv6": "controllerManager.extraArgs.node-cidr-mask-size-ipv6",
}
# What kubeadm does not keep is in our own ConfigMap.
_RECORDED = ("kube_network_plugin", "kube_apiserver_port")
_CHANGEABLE = (
    *(
        f"{part}.{field}"
        for part in ("apiServer", "controllerManager", "scheduler")
        for field in ("extraArgs", "extraVolumes")
    ),
    *("apiServer.certSANs", "etcd.local.extraArgs"),
)
ETCD_TAG = "etcd.local.imageTag"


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
    """In a form that is the same before and after kubeadm has stored it, which drops empty fields."""
    value: Any = config
    for key in path.split("."):
        if isinstance(value, list):
            value = {flag["name"]: flag["value"] for flag in value}
        value = (value or {}).get(key)
    if isinstance(value, list):
        items = (
            {key: each for key, each in item.items() if each} if isinstance(item, dict) else item for item in value
        )
        value = sorted(json.dumps(item, sort_keys=True) for item in items)
    return json.dumps(value).strip('"') if value else "unset"


def _stored(live: Json) -> Json:
    return yaml.load(str.encode(live["kubeadm_config"]), yaml.CSafeLoader) or {}


def stored_version(live: Json) -> str:
    return str(_stored(live).get("kubernetesVersion", "")).lstrip("v")


def is_outdated(cluster: Cluster, live: Json, paths: tuple[str, ...] = _CHANGEABLE) -> bool:
    """Whether the configuration that joins and upgrades read differs from the inventory."""
    wanted, stored = cluster_configuration(cluster), _stored(live)
    return any(_value(wanted, path) != _value(stored, path) for path in paths)


def fixed_differences(cluster: Cluster, live: Json, *, workers_only: bool = False) -> Iterator[str]:
    wanted, stored, record = cluster_configuration(cluster), _stored(live), cluster_record(cluster, {})["data"]
    paths = _SHAPE if workers_only else _SHAPE | _CONTROL_PLANE_SHAPE
    pairs = {name: (_value(wanted, path), _value(stored, path)) for name, path in paths.items()}
    pairs |= {name: (record[name], live["record"].get(name, record[name])) for name in _RECORDED}
    for name, (asked, has) in pairs.items():
        if asked != has:
            yield f"{name} is {asked} in the inventory and {has} in the cluster. It cannot change: set it back."


def differences(mode: str, cluster: Cluster, live: Json) -> Iterator[str]:
    """`scale` minds only what a new worker would get wrong."""
    versions = {"kube_version": (cluster["kube_version"], stored_version(live))}
    if mode != "scale":
        versions["etcd_image_tag"] = (cluster["etcd_image_tag"] or "unset", _value(_stored(live), ETCD_TAG))
    for name, (asked, has) in versions.items():
        if asked != has:
            yield (
                f"{name} is {asked}, and the cluster runs {has}. Set it back: "
                f"`{mode}` never changes a cluster's version, which is the job of `upgrade_cluster`."
            )
    yield from fixed_differences(cluster, live, workers_only=mode == "scale")


def kube_proxy_change(cluster: Cluster, live: Json) -> str:
    """The configuration that kube-proxy should have, unless all its pods have it."""
    data = live.get("kube_proxy", {})
    if not (text := data.get("config.conf")):
        return ""
    stored = yaml.load(str.encode(text), yaml.CSafeLoader)
    wanted = stored | {
        key: stored.get(key, {}) | value if isinstance(value, dict) else value
        for key, value in json.loads(json.dumps(kube_proxy_configuration(cluster))).items()
    }
    if wanted != stored:
        return yaml.safe_dump(wanted)
    return str(text) if "previous.conf" in data else ""
