"""Kubespray's variables that the collection does not act on, but must not pass over in silence."""

from dataclasses import dataclass
from typing import Any

from .values import Invalid, Parser, boolean, list_of, text


@dataclass(frozen=True)
class Unsupported:
    """Its absence would change the cluster's safety or shape, so any value but the harmless one is a mistake."""

    instead: str
    normalise: Parser[Any] = boolean
    harmless: object = False
    only_with_plugin: str | None = None

    def refuse(self, value: object) -> None:
        if self.harmless is None or self.normalise(value) != self.harmless:
            raise Invalid(f"It is not supported. {self.instead}")


def _word(value: object) -> str:
    return text(value).lower()


def _words(value: object) -> set[str]:
    return set(list_of(_word)(value))


def _apiserver_flag(flag: str) -> str:
    return f"Set `{flag}` in `kube_kubeadm_apiserver_extra_args` instead."


def _kubelet_field(field: str) -> str:
    return f"Set `{field}` in `kubelet_config_extra_args` instead."


def _lacks(feature: str) -> str:
    return f"The cluster would have no {feature}; remove the setting if you accept that."


_OWN_NETWORK = "Remove it, or bring your own manifests with `kube_network_plugin: custom_cni`."
_OWN_RUNTIME = "Install the runtime yourself and list it in `containerd_additional_runtimes`."

UNSUPPORTED = {
    "authorization_modes": Unsupported(_apiserver_flag("authorization-mode"), _words, {"node", "rbac"}),
    "kubernetes_audit": Unsupported(_lacks("audit log")),
    "tls_min_version": Unsupported(
        f"{_apiserver_flag('tls-min-version')} The kubelet's is `tlsMinVersion`.", harmless=None
    ),
    "tls_cipher_suites": Unsupported(
        f"{_apiserver_flag('tls-cipher-suites')} The kubelet's is `tlsCipherSuites`.", harmless=None
    ),
    "kube_encrypt_secret_data": Unsupported(_lacks("encryption of Secrets at rest")),
    "kube_oidc_auth": Unsupported(_apiserver_flag("oidc-issuer-url")),
    "kube_token_auth": Unsupported(_lacks("static tokens")),
    "kube_webhook_token_auth": Unsupported(_lacks("authentication webhook")),
    "kube_webhook_authorization": Unsupported(_lacks("authorization webhook")),
    "kube_api_anonymous_auth": Unsupported(
        "Health checks and joins need anonymous requests; remove it.", harmless=True
    ),
    "kube_apiserver_enable_admission_plugins": Unsupported(_apiserver_flag("enable-admission-plugins"), harmless=None),
    "kube_apiserver_admission_control_config_file": Unsupported(_lacks("admission configuration file")),
    "remove_anonymous_access": Unsupported("Joins read the public cluster-info ConfigMap; remove it."),
    "kube_pod_security_use_default": Unsupported("Label each namespace with its Pod Security level instead."),
    "kubelet_rotate_server_certificates": Unsupported(
        f"{_kubelet_field('serverTLSBootstrap')} Approving the requests is then up to you."
    ),
    "kubelet_protect_kernel_defaults": Unsupported(_kubelet_field("protectKernelDefaults")),
    "kubelet_seccomp_default": Unsupported(_kubelet_field("seccompDefault")),
    "kubelet_systemd_hardening": Unsupported("Add a systemd drop-in of your own for the kubelet instead."),
    "kubeadm_patches": Unsupported(
        "Use the `kube_kubeadm_*_extra_args` variables and `kubelet_config_extra_args` instead.", harmless=None
    ),
    "kube_feature_gates": Unsupported(
        f"{_apiserver_flag('feature-gates')} Do the same for each other component.", harmless=None
    ),
    "kube_external_ca_mode": Unsupported("kubeadm creates the cluster's CA; remove it."),
    "cloud_provider": Unsupported(_lacks("cloud provider"), harmless=None),
    "container_manager": Unsupported("The runtime is containerd; remove it.", _word, "containerd"),
    "kata_containers_enabled": Unsupported(_OWN_RUNTIME),
    "gvisor_enabled": Unsupported(_OWN_RUNTIME),
    "kube_vip_enabled": Unsupported(
        "Name a load balancer of your own in `loadbalancer_apiserver`, or unset that to get one on each node."
    ),
    "ipv4_stack": Unsupported("Keep IPv4, and add IPv6 with `ipv6_stack`.", harmless=True),
    "dns_mode": Unsupported("Cluster DNS is kubeadm's CoreDNS; remove it.", _word, "coredns"),
    "kube_network_plugin_multus": Unsupported("Remove it, and install Multus once the cluster runs."),
    "calico_network_backend": Unsupported(f"Calico runs with VXLAN. {_OWN_NETWORK}", _word, "vxlan", "calico"),
    "calico_vxlan_mode": Unsupported(f"Calico always uses VXLAN. {_OWN_NETWORK}", _word, "always", "calico"),
    "calico_ipip_mode": Unsupported(f"Calico never uses IP-in-IP. {_OWN_NETWORK}", _word, "never", "calico"),
    "calico_wireguard_enabled": Unsupported(_OWN_NETWORK, only_with_plugin="calico"),
    "calico_bpf_enabled": Unsupported(_OWN_NETWORK, only_with_plugin="calico"),
    "flannel_backend_type": Unsupported(f"Flannel runs with VXLAN. {_OWN_NETWORK}", _word, "vxlan", "flannel"),
}

# Each must equal the node's own address of that family.
ACCESS_ADDRESSES = {"access_ip": "ip", "access_ip6": "ip6"}

# These only pick an implementation. They are never evaluated; `validate` says what happens instead.
DONE_DIFFERENTLY = {
    "etcd_deployment_type": "etcd runs as kubeadm's static pod on every control plane.",
    "etcd_data_dir": "etcd keeps its data in /var/lib/etcd.",
    "kube_cert_dir": "Certificates are in /etc/kubernetes/pki.",
    "kube_owner": "Files belong to root.",
    "loadbalancer_apiserver_localhost": "Nodes run their own load balancer when `loadbalancer_apiserver` is unset.",
    "loadbalancer_apiserver_type": "A node's own load balancer is HAProxy.",
    "loadbalancer_apiserver_port": "A node's own load balancer has a fixed port; see `loadbalancer_apiserver`.",
    "enable_nodelocaldns": "Pods ask CoreDNS directly; there is no cache on the node.",
    "resolvconf_mode": "The host's resolver is left alone.",
    "upstream_dns_servers": "CoreDNS forwards to the resolvers of its node.",
    "override_system_hostname": "The host's name is left alone.",
    "ntp_enabled": "Time synchronisation is left alone; preflight checks the clocks.",
    "download_run_once": "Each node downloads for itself.",
    "auto_renew_certificates": "There is no timer: `cluster` renews what has under 120 days left.",
    "kubeadm_certificate_key": "A new key is made for each join of control planes.",
    "unsafe_show_logs": "Errors are always shown, with the secrets in them redacted.",
}
