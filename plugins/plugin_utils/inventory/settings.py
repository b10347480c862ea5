"""Every inventory variable: its type, parser, default and text. docs/variables.md is generated from here."""

from dataclasses import dataclass
from typing import Annotated, Any, TypedDict, get_type_hints

from ...module_utils._apiserver_wait import WAIT_OPTIONS
from . import addresses, containerd, kubernetes, no_proxy, values
from .addresses import LoadBalancer, cidr, image_repository, url
from .values import Parser, boolean, checksum, choice, integer, list_of, seconds, version
from .versions import DEFAULT_VERSIONS, SUPPORTED_MINORS

LOCAL_ENDPOINT = ("127.0.0.1", 7443)


@dataclass(frozen=True)
class Setting:
    parse: Parser[Any]
    text: str
    default: Any = None
    old_name: str | None = None
    secret: bool = False


def _version_of(program: str) -> Setting:
    text = f"When unset, what runs is kept and new installations get {DEFAULT_VERSIONS[program]}."
    return Setting(version, text)


def _download_url(program: str) -> Setting:
    return Setting(url, f"Full URL of {program}. `{{{{ image_arch }}}}` in it stands for the node's architecture.")


def _checksum(program: str) -> Setting:
    return Setting(checksum, f"`sha256:HEX` of {program}. When unset, the checksum published beside it is used.")


def _flags(program: str) -> Setting:
    return Setting(kubernetes.flags, f"More flags for {program}, as a mapping.", {})


def _volumes(program: str) -> Setting:
    return Setting(
        kubernetes.volumes, f"Host paths for {program}, each as `{{name, hostPath, mountPath, readOnly}}`.", []
    )


def _hooks(moment: str) -> Setting:
    text = f"Task files that `upgrade_cluster` runs on the node {moment}. They are found like `custom_cni_manifests`."
    return Setting(list_of(values.text, separators=","), text, [])


def _repository(registry: str) -> Setting:
    return Setting(image_repository, f"Where to pull the images that their makers publish on {registry}.", registry)


class ClusterSettings(TypedDict):
    """These have one value for the whole cluster. Set them in `group_vars/all` or `group_vars/k8s_cluster`."""

    kube_version: Annotated[
        str, Setting(values.kubernetes_version, f"Required. A full Kubernetes version, from {SUPPORTED_MINORS}.")
    ]
    cluster_name: Annotated[str, Setting(addresses.dns_name, "The cluster's name.", "cluster.local")]
    dns_domain: Annotated[str, Setting(addresses.dns_name, "The cluster's DNS domain. When unset, `cluster_name`.")]

    loadbalancer_apiserver: Annotated[
        LoadBalancer | None,
        Setting(
            addresses.load_balancer,
            "Your load balancer, as `{address, port}` or `HOST:PORT`; the port defaults to `kube_apiserver_port`. "
            f"When unset, each node runs its own on {addresses.join_host_port(*LOCAL_ENDPOINT)}.",
        ),
    ]
    apiserver_loadbalancer_domain_name: Annotated[
        str | None, Setting(addresses.host, "The name under which nodes reach `loadbalancer_apiserver`.")
    ]
    kube_apiserver_port: Annotated[int, Setting(addresses.port, "The port on which each apiserver listens.", 6443)]
    supplementary_addresses_in_ssl_keys: Annotated[
        list[str],
        Setting(list_of(addresses.certificate_name), "More names and addresses for the apiserver's certificate.", []),
    ]

    kube_service_addresses: Annotated[str, Setting(cidr(4), "The range of Service addresses.", "10.96.0.0/16")]
    kube_pods_subnet: Annotated[str, Setting(cidr(4), "The range of pod addresses.", "10.244.0.0/16")]
    kube_network_node_prefix: Annotated[
        int, Setting(integer(1, 30), "Prefix length of each node's share of `kube_pods_subnet`.", 24)
    ]
    ipv6_stack: Annotated[
        bool, Setting(boolean, "Give pods and Services IPv6 too.", False, old_name="enable_dual_stack_networks")
    ]
    kube_service_addresses_ipv6: Annotated[
        str, Setting(cidr(6), "The IPv6 range of Service addresses.", "fd85:ee78:d8a6:8607::1000/116")
    ]
    kube_pods_subnet_ipv6: Annotated[
        str, Setting(cidr(6), "The IPv6 range of pod addresses.", "fd85:ee78:d8a6:8607::1:0/112")
    ]
    kube_network_node_prefix_ipv6: Annotated[
        int, Setting(integer(1, 126), "Prefix length of each node's share of `kube_pods_subnet_ipv6`.", 120)
    ]

    kube_network_plugin: Annotated[
        str,
        Setting(
            choice("calico", "flannel", "custom_cni", "none", cni="none"),
            "The pod network: `calico`, `flannel`, `custom_cni`, or `none` (also `cni`) to install it yourself.",
            "calico",
        ),
    ]
    custom_cni_manifests: Annotated[
        list[str],
        Setting(
            list_of(values.text, separators=","),
            "Files on the controller that `custom_cni` applies. "
            "A relative path is tried from the inventory's directory, then from the working directory.",
            [],
        ),
    ]
    calico_version: Annotated[str | None, _version_of("calico")]
    flannel_version: Annotated[str | None, _version_of("flannel")]
    calico_mtu: Annotated[int | None, Setting(integer(576, 65535), "The pods' MTU. When unset, Calico detects it.")]
    kube_proxy_mode: Annotated[
        str, Setting(choice("iptables", "nftables", "ipvs"), "`iptables`, `nftables` or `ipvs`.", "iptables")
    ]
    kube_proxy_remove: Annotated[bool, Setting(boolean, "Run no kube-proxy: the pod network replaces it.", False)]
    kube_proxy_strict_arp: Annotated[bool, Setting(boolean, "Strict ARP in `ipvs` mode, as MetalLB needs.", False)]
    kube_proxy_conntrack_max_per_core: Annotated[
        int, Setting(integer(0), "Connections tracked for each CPU core; 0 leaves the kernel's limit alone.", 32768)
    ]

    no_proxy: Annotated[
        str, Setting(no_proxy.entries, "Hosts, domains and ranges to add to the generated proxy exemptions.", [])
    ]
    additional_no_proxy: Annotated[list[str], Setting(no_proxy.entries, "More exemptions; they add to `no_proxy`.", [])]
    additional_no_proxy_list: Annotated[
        list[str], Setting(no_proxy.entries, "More exemptions; they add to `additional_no_proxy`.", [])
    ]
    no_proxy_exclude_workers: Annotated[bool, Setting(boolean, "Leave the workers out of the exemptions.", True)]
    containerd_restart_pending: Annotated[
        bool, Setting(boolean, "Let `cluster` carry out the containerd restarts that it reports as pending.", False)
    ]

    kube_image_repo: Annotated[str, _repository("registry.k8s.io")]
    quay_image_repo: Annotated[str, _repository("quay.io")]
    github_image_repo: Annotated[str, _repository("ghcr.io")]
    docker_image_repo: Annotated[str, _repository("docker.io")]

    etcd_image_tag: Annotated[
        str | None,
        Setting(
            values.matching(r"\w[-\w.]{0,127}", "Give an image tag, such as 3.6.5-0."),
            "The tag of etcd's image. When unset, kubeadm chooses.",
        ),
    ]
    etcd_heartbeat_interval: Annotated[int, Setting(integer(1, 10000), "Milliseconds between etcd's heartbeats.", 250)]
    etcd_election_timeout: Annotated[
        int, Setting(integer(1, 50000), "Milliseconds without a heartbeat before etcd elects a new leader.", 5000)
    ]
    kube_kubeadm_apiserver_extra_args: Annotated[dict[str, str], _flags("kube-apiserver")]
    kube_kubeadm_controller_extra_args: Annotated[dict[str, str], _flags("kube-controller-manager")]
    kube_kubeadm_scheduler_extra_args: Annotated[dict[str, str], _flags("kube-scheduler")]
    etcd_extra_vars: Annotated[
        dict[str, str],
        Setting(kubernetes.etcd_flags, "More flags for etcd, as a mapping. `ETCD_LOG_LEVEL` means `log-level`.", {}),
    ]
    apiserver_extra_volumes: Annotated[list[kubernetes.Volume], _volumes("kube-apiserver")]
    controller_manager_extra_volumes: Annotated[list[kubernetes.Volume], _volumes("kube-controller-manager")]
    scheduler_extra_volumes: Annotated[list[kubernetes.Volume], _volumes("kube-scheduler")]
    etcd_extra_volumes: Annotated[list[kubernetes.Volume], _volumes("etcd")]

    drain_timeout: Annotated[float, Setting(seconds(), "Seconds for the pods to leave one node.", 360)]
    upgrade_batch_size: Annotated[
        str,
        Setting(
            values.matching(r"[1-9][0-9]{0,3}|(100|[1-9][0-9]?)%", "Use a number from 1, or a percentage such as 20%."),
            "How many workers `upgrade_cluster` takes out at once: a number, or a percentage of all workers.",
            "1",
        ),
    ]
    backup_file: Annotated[
        str | None,
        Setting(
            values.text,
            "The file on the controller that `backup` writes and `restore` reads. Given a directory, `backup` names "
            "the file after the time. When unset, that directory is `backups` in `artifacts_dir`.",
        ),
    ]

    bundle_file: Annotated[
        str | None,
        Setting(
            values.text, "The file on the controller that `bundle` writes, and that the other playbooks install from."
        ),
    ]
    bundle_architectures: Annotated[
        list[str], Setting(list_of(choice("amd64", "arm64")), "The architectures that `bundle` covers.", ["amd64"])
    ]

    kubeconfig_localhost: Annotated[
        bool, Setting(boolean, "Write an administrator's kubeconfig to `admin.conf` in `artifacts_dir`.", False)
    ]
    artifacts_dir: Annotated[
        str,
        Setting(
            values.text,
            "Where the controller keeps the kubeconfig and the logs of failures, from the inventory's directory. "
            "When unset, `artifacts`; or `.artifacts` if `-i` names the directory, "
            "because Ansible reads every visible file in it as inventory.",
        ),
    ]

    apiserver_wait_timeout: Annotated[
        float, Setting(seconds(), "Seconds for a whole wait for the apiserver.", WAIT_OPTIONS["timeout"]["default"])
    ]
    apiserver_wait_retries: Annotated[
        int | None, Setting(integer(0), "Failed attempts allowed after the first failure. When unset, no limit.")
    ]
    apiserver_wait_delay: Annotated[
        float, Setting(seconds(allow_zero=True), "Seconds after a failed attempt.", WAIT_OPTIONS["delay"]["default"])
    ]
    apiserver_wait_request_timeout: Annotated[
        float, Setting(seconds(), "Seconds for one whole attempt.", WAIT_OPTIONS["request_timeout"]["default"])
    ]
    apiserver_wait_successes: Annotated[
        int, Setting(integer(1), "Good answers needed in a row.", WAIT_OPTIONS["successes"]["default"])
    ]
    kubeadm_timeout: Annotated[
        float, Setting(seconds(), "Seconds for one stage of init, join or upgrade, retries included.", 600)
    ]
    node_wait_timeout: Annotated[
        float, Setting(seconds(), "Seconds for a Node to register, and again for the proof of its pod network.", 300)
    ]


class NodeSettings(TypedDict):
    """These may differ between hosts and groups."""

    ip: Annotated[
        str | None, Setting(addresses.node_address(4), "The node's address. When unset, that of its default route.")
    ]
    ip6: Annotated[str | None, Setting(addresses.node_address(6), "The same for IPv6, with `ipv6_stack`.")]
    kube_override_hostname: Annotated[
        str | None, Setting(addresses.dns_name, "The Node's name. When unset, the inventory name in lower case.")
    ]
    node_labels: Annotated[dict[str, str], Setting(kubernetes.labels, "The Node's labels, as a mapping.", {})]
    node_taints: Annotated[
        list[kubernetes.Taint], Setting(kubernetes.taints, "The Node's taints, each as `KEY[=VALUE]:EFFECT`.", [])
    ]

    http_proxy: Annotated[
        str | None, Setting(addresses.proxy_url, "The proxy for `http://` URLs, as `http://[USER:PASSWORD@]HOST:PORT`.")
    ]
    https_proxy: Annotated[str | None, Setting(addresses.proxy_url, "The proxy for `https://` URLs.")]
    skip_http_proxy_on_os_packages: Annotated[
        bool, Setting(boolean, "Install the distribution's packages without the proxy.", False)
    ]
    https_proxy_cert_file: Annotated[
        str | None, Setting(values.absolute_path, "The CA file, already on the node, of a proxy that inspects TLS.")
    ]

    containerd_version: Annotated[str | None, _version_of("containerd")]
    runc_version: Annotated[str | None, _version_of("runc")]
    cni_version: Annotated[str | None, _version_of("cni")]
    containerd_static_binary: Annotated[
        bool,
        Setting(
            boolean,
            "Use containerd's static build. A node with an old glibc gets it anyway, but `bundle` has to be told.",
            False,
        ),
    ]
    dl_k8s_io_url: Annotated[str, Setting(url, "Base URL of kubeadm, kubelet and kubectl.", "https://dl.k8s.io")]
    github_url: Annotated[str, Setting(url, "Base URL of containerd, runc and the CNI plugins.", "https://github.com")]
    kubeadm_download_url: Annotated[str | None, _download_url("kubeadm")]
    kubelet_download_url: Annotated[str | None, _download_url("kubelet")]
    kubectl_download_url: Annotated[str | None, _download_url("kubectl")]
    containerd_download_url: Annotated[str | None, _download_url("containerd's archive")]
    runc_download_url: Annotated[str | None, _download_url("runc")]
    cni_download_url: Annotated[str | None, _download_url("the CNI plugins' archive")]
    kubeadm_binary_checksum: Annotated[str | None, _checksum("kubeadm")]
    kubelet_binary_checksum: Annotated[str | None, _checksum("kubelet")]
    kubectl_binary_checksum: Annotated[str | None, _checksum("kubectl")]
    containerd_archive_checksum: Annotated[str | None, _checksum("containerd's archive")]
    runc_binary_checksum: Annotated[str | None, _checksum("runc")]
    cni_binary_checksum: Annotated[str | None, _checksum("the CNI plugins' archive")]

    containerd_storage_dir: Annotated[
        str, Setting(values.absolute_path, "Where containerd keeps images and containers.", "/var/lib/containerd")
    ]
    containerd_extra_runtime_args: Annotated[
        dict[str, Any], Setting(containerd.toml_table, "More keys for containerd's CRI runtime section.", {})
    ]
    containerd_additional_runtimes: Annotated[
        list[containerd.Runtime], Setting(containerd.runtimes, "More runtimes, each as `{name, type, options}`.", [])
    ]
    containerd_default_runtime: Annotated[
        str, Setting(containerd.runtime_name, "The runtime of pods that name none.", "runc")
    ]
    containerd_registries_mirrors: Annotated[
        list[containerd.Registry],
        Setting(
            containerd.registries,
            "Registry mirrors, each as `{prefix, server, mirrors}`. "
            "A mirror is `{host, capabilities, skip_verify, override_path, ca, client, header}`.",
            [],
        ),
    ]
    containerd_registry_auth: Annotated[
        list[containerd.Credentials],
        Setting(
            containerd.credentials, "Registry credentials, each as `{registry, username, password}`.", [], secret=True
        ),
    ]

    kubelet_config_extra_args: Annotated[
        dict[str, Any], Setting(values.mapping, "More fields for the KubeletConfiguration.", {})
    ]
    kubelet_max_pods: Annotated[int, Setting(integer(1), "The most pods that the node runs.", 110)]

    pre_upgrade_hooks: Annotated[list[str], _hooks("before its drain")]
    post_upgrade_hooks: Annotated[list[str], _hooks("before it is proven and uncordoned")]


class Cluster(ClusterSettings):
    endpoint_host: str
    endpoint_port: int
    endpoint: str
    local_load_balancer: bool
    pod_ranges: list[str]
    service_ranges: list[str]
    dns_service_ip: str
    no_proxy_without_members: str
    pause_image: str
    control_planes: list[str]
    has_workers: bool


class Node(NodeSettings):
    name: str
    control_plane: bool
    worker: bool
    ansible_host: str | None


def _table(scope: type) -> dict[str, Setting]:
    return {name: hint.__metadata__[0] for name, hint in get_type_hints(scope, include_extras=True).items()}


CLUSTER_SETTINGS = _table(ClusterSettings)
NODE_SETTINGS = _table(NodeSettings)
