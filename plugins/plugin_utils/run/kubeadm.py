"""kubeadm's configuration documents."""

from collections.abc import Mapping

from ...module_utils._nodes import CONTROL_PLANE, STARTUP_TAINT
from ..inventory.settings import Cluster, Node
from .state import Json

API_VERSION = "kubeadm.k8s.io/v1beta4"
CONTROL_PLANE_TAINT = {"key": CONTROL_PLANE, "effect": "NoSchedule"}
CRI_SOCKET = "unix:///run/containerd/containerd.sock"
# A stopping apiserver serves until its load balancer has noticed, and then does not wait for open watches.
_GENTLE_SHUTDOWN = {"shutdown-delay-duration": "3s", "shutdown-watch-termination-grace-period": "3s"}


def _flags(flags: Mapping[str, object]) -> list[Json]:
    return [{"name": name, "value": str(value)} for name, value in flags.items()]


def cluster_configuration(cluster: Cluster) -> Json:
    masks = {"node-cidr-mask-size-ipv4": cluster["kube_network_node_prefix"]}
    if cluster["ipv6_stack"]:
        masks["node-cidr-mask-size-ipv6"] = cluster["kube_network_node_prefix_ipv6"]
    timing = {
        "heartbeat-interval": cluster["etcd_heartbeat_interval"],
        "election-timeout": cluster["etcd_election_timeout"],
    }
    etcd: Json = {"extraArgs": _flags(timing | cluster["etcd_extra_vars"])}
    if cluster["etcd_image_tag"]:
        etcd["imageTag"] = cluster["etcd_image_tag"]
    balancer = cluster["loadbalancer_apiserver"]
    names = {*cluster["supplementary_addresses_in_ssl_keys"], *filter(None, [balancer and balancer["address"]])}
    return {
        "apiVersion": API_VERSION,
        "kind": "ClusterConfiguration",
        "clusterName": cluster["cluster_name"],
        "kubernetesVersion": f"v{cluster['kube_version']}",
        "controlPlaneEndpoint": cluster["endpoint"],
        "imageRepository": cluster["kube_image_repo"],
        # With any other repository kubeadm would drop the `coredns/` that a mirror of the default one has.
        "dns": {"imageRepository": f"{cluster['kube_image_repo']}/coredns"},
        "proxy": {"disabled": cluster["kube_proxy_remove"]},
        "networking": {
            "dnsDomain": cluster["dns_domain"],
            "podSubnet": ",".join(cluster["pod_ranges"]),
            "serviceSubnet": ",".join(cluster["service_ranges"]),
        },
        "etcd": {"local": etcd},
        "apiServer": {
            "certSANs": sorted(names),
            "extraArgs": _flags(_GENTLE_SHUTDOWN | cluster["kube_kubeadm_apiserver_extra_args"]),
            "extraVolumes": cluster["apiserver_extra_volumes"],
        },
        "controllerManager": {
            "extraArgs": _flags(masks | cluster["kube_kubeadm_controller_extra_args"]),
            "extraVolumes": cluster["controller_manager_extra_volumes"],
        },
        "scheduler": {
            "extraArgs": _flags(cluster["kube_kubeadm_scheduler_extra_args"]),
            "extraVolumes": cluster["scheduler_extra_volumes"],
        },
    }


def _patches(cluster: Cluster) -> list[Json]:
    """kubeadm has no field for etcd's volumes."""
    volumes = cluster["etcd_extra_volumes"]
    mounts = [{key: each[key] for key in ("name", "mountPath", "readOnly")} for each in volumes]
    paths = [
        {"name": each["name"], "hostPath": {"path": each["hostPath"], "type": each.get("pathType", "")}}
        for each in volumes
    ]
    patch = {"spec": {"containers": [{"name": "etcd", "volumeMounts": mounts}], "volumes": paths}}
    return [{"kind": "Patch", "file": "etcd0+strategic.json", "patch": patch}] if volumes else []


def kube_proxy_configuration(cluster: Cluster) -> Json:
    return {
        "apiVersion": "kubeproxy.config.k8s.io/v1alpha1",
        "kind": "KubeProxyConfiguration",
        "mode": cluster["kube_proxy_mode"],
        "ipvs": {"strictARP": cluster["kube_proxy_strict_arp"]},
        "conntrack": {"maxPerCore": cluster["kube_proxy_conntrack_max_per_core"]},
    }


def _registration(cluster: Cluster, node: Node, addresses: list[str]) -> Json:
    if node["control_plane"]:
        # The user's taints come later: CoreDNS and network operators must be able to start here.
        taints: list[Mapping[str, object]] = [] if node["worker"] else [CONTROL_PLANE_TAINT]
    else:
        taints = [*node["node_taints"]] if cluster["kube_network_plugin"] == "none" else [STARTUP_TAINT]
    return {
        "name": node["name"],
        "criSocket": CRI_SOCKET,
        "taints": taints,
        "kubeletExtraArgs": _flags({"node-ip": ",".join(addresses), "hostname-override": node["name"]}),
    }


def _api_endpoint(cluster: Cluster, address: str) -> Json:
    return {"advertiseAddress": address, "bindPort": cluster["kube_apiserver_port"]}


def init_documents(cluster: Cluster, node: Node, addresses: list[str]) -> list[Json]:
    init = {
        "apiVersion": API_VERSION,
        "kind": "InitConfiguration",
        # kubeadm insists on a token, by default for a day. Joins get their own.
        "bootstrapTokens": [{"ttl": "1s"}],
        "nodeRegistration": _registration(cluster, node, addresses),
        "localAPIEndpoint": _api_endpoint(cluster, addresses[0]),
    }
    return [init, cluster_configuration(cluster), kube_proxy_configuration(cluster), *_patches(cluster)]


def join_documents(cluster: Cluster, node: Node, addresses: list[str]) -> list[Json]:
    join: Json = {
        "apiVersion": API_VERSION,
        "kind": "JoinConfiguration",
        "nodeRegistration": _registration(cluster, node, addresses),
    }
    if node["control_plane"]:
        join["controlPlane"] = {"localAPIEndpoint": _api_endpoint(cluster, addresses[0])}
    return [join, *_patches(cluster)]


def upgrade_documents(cluster: Cluster) -> list[Json]:
    # kubeadm would restart etcd even if it is unchanged, and leave the apiserver hanging for a minute meanwhile.
    node = {"etcdUpgrade": False}
    apply = node | {"kubernetesVersion": f"v{cluster['kube_version']}"}
    return [{"apiVersion": API_VERSION, "kind": "UpgradeConfiguration", "apply": apply, "node": node}]
