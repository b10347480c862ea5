"""What a node needs of its operating system: the option `system` of the module `host`."""

from ..inventory.settings import Cluster
from .hosts import Host
from .state import Json
from .systems import system_of

_POD_INTERFACES = {"calico": ["cali*", "vxlan.calico", "vxlan-v6.calico"], "flannel": ["cni0", "flannel*"]}
_IPVS_MODULES = ["ip_vs", "ip_vs_rr", "ip_vs_wrr", "ip_vs_sh"]


def _kernel(cluster: Cluster, host: Host) -> Json:
    sysctls = {"net/ipv4/ip_forward": "1", "net/bridge/bridge-nf-call-iptables": "1"}
    if cluster["ipv6_stack"]:
        # A host that forwards would otherwise drop the default route that its router advertises.
        sysctls |= {f"net/ipv6/conf/{name}/accept_ra": "2" for name in host.machine["kernel_takes_advertisements"]}
        sysctls |= {"net/ipv6/conf/all/forwarding": "1", "net/bridge/bridge-nf-call-ip6tables": "1"}
    ipvs = cluster["kube_proxy_mode"] == "ipvs" and not cluster["kube_proxy_remove"]
    return {
        "modules": ["overlay", "br_netfilter", "nf_conntrack", *(_IPVS_MODULES if ipvs else ())],
        "sysctls": sysctls,
    }


def _packages(cluster: Cluster, host: Host, proxy: dict[str, str]) -> Json:
    machine = host.machine
    present = {name: name in machine["programs"] for name in ("iptables", "haproxy")}
    present["haproxy"] |= not cluster["local_load_balancer"]
    present["br_netfilter"] = machine["has_bridge_filter"]
    # A member's system may have been upgraded past those that we know.
    system = system_of(host.machine["os"])
    return {
        "names": [
            package.format(kernel=machine["kernel"])
            for name, package in (system.packages if system else {}).items()
            if not present[name]
        ],
        "manager": system and system.package_manager,
        "proxy": {} if host.node["skip_http_proxy_on_os_packages"] else proxy,
    }


def system_settings(cluster: Cluster, host: Host, proxy: dict[str, str]) -> Json:
    return {
        **_kernel(cluster, host),
        "packages": _packages(cluster, host, proxy),
        "unmanaged_interfaces": _POD_INTERFACES.get(cluster["kube_network_plugin"], []),
        "selinux_booleans": ["haproxy_connect_any"] if cluster["local_load_balancer"] else [],
    }
