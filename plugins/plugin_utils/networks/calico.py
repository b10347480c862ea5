"""Calico, from its maker's calico-vxlan.yaml."""

import json
from ipaddress import ip_network

from ..inventory.settings import Cluster
from ..run.state import Json
from .objects import MissingError, container, find, json_object, pod_spec, set_environment, setting, use_endpoint

PATH = "projectcalico/calico/raw/v{version}/manifests/calico-vxlan.yaml"
# The installer puts a number here, so the CNI configuration is not JSON until then.
_MTU_PLACEHOLDER = "__CNI_MTU__"


def _ipv4(cluster: Cluster) -> Json:
    return {
        "IP": "autodetect",
        "IP_AUTODETECTION_METHOD": "kubernetes-internal-ip",
        "CALICO_IPV4POOL_CIDR": cluster["kube_pods_subnet"],
        # Calico's own size, unless the range was cut into smaller shares.
        "CALICO_IPV4POOL_BLOCK_SIZE": str(max(26, cluster["kube_network_node_prefix"])),
        # The maker's CrossSubnet sends pods' addresses bare, which networks that check sources drop.
        "CALICO_IPV4POOL_VXLAN": "Always",
        "CALICO_IPV4POOL_IPIP": "Never",
    }


def _ipv6(cluster: Cluster) -> Json:
    pods = cluster["kube_pods_subnet_ipv6"]
    return {
        "FELIX_IPV6SUPPORT": "true",
        "IP6": "autodetect",
        "IP6_AUTODETECTION_METHOD": "kubernetes-internal-ip",
        "CALICO_IPV6POOL_CIDR": pods,
        "CALICO_IPV6POOL_BLOCK_SIZE": str(max(122, cluster["kube_network_node_prefix_ipv6"])),
        "CALICO_IPV6POOL_VXLAN": "Always",
        # Nothing outside the cluster routes a unique local range.
        "CALICO_IPV6POOL_NAT_OUTGOING": json.dumps(ip_network(pods).overlaps(ip_network("fc00::/7"))),
    }


def _assigning_both_families(text: str) -> str:
    quoted = json.dumps(_MTU_PLACEHOLDER)
    config = json_object(text.replace(_MTU_PLACEHOLDER, quoted), "cni_network_config")
    for plugin in config.get("plugins", ()):
        if plugin.get("ipam", {}).get("type") == "calico-ipam":
            plugin["ipam"] |= {"assign_ipv4": "true", "assign_ipv6": "true"}
            return json.dumps(config, indent=2).replace(quoted, _MTU_PLACEHOLDER)
    raise MissingError("calico-ipam in cni_network_config")


def adapt(objects: list[Json], cluster: Cluster) -> None:
    config = find(objects, "ConfigMap", "calico-config")
    pod = pod_spec(find(objects, "DaemonSet", "calico-node"))
    agent = container(pod, "calico-node")
    if setting(config, "calico_backend") != "vxlan":
        raise MissingError("the vxlan backend")
    setting(config, "veth_mtu")
    mtu = config["data"]["veth_mtu"] = str(cluster["calico_mtu"] or 0)
    # The manifest forgets the IPv6 tunnel. Being in the pod, this also makes a new MTU replace the agents.
    set_environment(agent, _ipv4(cluster) | {"FELIX_VXLANMTUV6": mtu})
    if cluster["ipv6_stack"]:
        set_environment(agent, _ipv6(cluster))
        config["data"]["cni_network_config"] = _assigning_both_families(setting(config, "cni_network_config"))
    if cluster["kube_proxy_mode"] == "nftables":
        # Before 3.32 it does not follow kube-proxy by itself.
        set_environment(agent, {"FELIX_NFTABLESMODE": "Enabled"})
    use_endpoint(pod, cluster)
