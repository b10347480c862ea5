"""Checks across settings and hosts. A setting that is a mistake already is None, and is passed over."""

import re
from collections import defaultdict
from dataclasses import dataclass
from difflib import get_close_matches

lazy from netaddr import IPNetwork

from . import no_proxy
from .addresses import DNS_NAME, as_ip
from .derive import DNS_SERVICE_INDEX
from .findings import Findings, some_of
from .groups import CLUSTER, CONTROL_PLANE, OLD_NAMES, WORKERS, Groups
from .settings import Cluster, Node
from .versions import RELEASES, minor_of, numbers

MAX_NAME_LENGTH = 63  # The name is also the value of the kubernetes.io/hostname label.
MAX_SHARE_BITS = 16  # kube-controller-manager cuts a range into at most 2**16 shares.
MIN_HEARTBEATS_PER_ELECTION = 5


@dataclass(frozen=True)
class Checks:
    cluster: Cluster
    nodes: dict[str, Node]
    groups: Groups
    mistakes: Findings
    warnings: Findings

    def run(self) -> None:
        self._control_planes()
        self._other_groups()
        self._names()
        self._addresses()
        self._endpoint()
        self._ranges()
        self._etcd_timing()
        self._proxy()
        self._kube_proxy()
        self._runtimes()

    def _control_planes(self) -> None:
        control_planes, etcd = set(self.cluster["control_planes"]), set(self.groups.get("etcd", ()))
        if not control_planes:
            self.mistakes.add(f"The group {CONTROL_PLANE} has no hosts", "Put at least one control plane in it.")
        elif len(control_planes) % 2 == 0:
            self.warnings.add(
                f"The group {CONTROL_PLANE} has an even number of hosts, {len(control_planes)}",
                f"etcd survives no more failures than with {len(control_planes) - 1}; use an odd number.",
            )
        if apart := etcd - control_planes:
            self.mistakes.add(
                f"The group etcd holds {some_of(apart)}, outside {CONTROL_PLANE}",
                "etcd on hosts of its own is not supported; it runs on the control planes. Remove them from the group.",
            )
        elif etcd and etcd != control_planes:
            self.warnings.add(
                f"The group etcd lacks {some_of(control_planes - etcd)}", "etcd runs on every control plane regardless."
            )

    def _other_groups(self) -> None:
        if reflectors := self.groups.get("calico_rr"):
            self.mistakes.add(
                f"The group calico_rr holds {some_of(reflectors)}", "Calico runs without BGP; remove the group."
            )
        for group, hosts in self.groups.items():
            if group in (*OLD_NAMES, "calico_rr") or not (outside := set(hosts) - self.nodes.keys()):
                continue
            meant = get_close_matches(group.lower(), (CONTROL_PLANE, WORKERS), n=1, cutoff=0.8)
            if meant or group == CLUSTER:
                self.warnings.add(
                    f"The group {group} holds {some_of(outside)}, which the cluster leaves out",
                    f"Did you mean {meant[0] if meant else f'{CONTROL_PLANE} or {WORKERS}'}?",
                )

    def _names(self) -> None:
        owners = defaultdict(list)
        for host, node in self.nodes.items():
            name = node["name"]
            owners[name].append(host)
            if len(name) > MAX_NAME_LENGTH or not DNS_NAME.fullmatch(name):
                example = re.sub(r"[^a-z0-9]+", "-", name.partition(".")[0])[:MAX_NAME_LENGTH].strip("-") or "node1"
                self.mistakes.about(
                    "The node name",
                    name,
                    f"Kubernetes takes at most {MAX_NAME_LENGTH} letters, digits, hyphens and dots; "
                    f"set kube_override_hostname, for example to {example}.",
                    [host],
                )
        for name, hosts in owners.items():
            if len(hosts) > 1:
                remedy = "Each node needs its own; rename a host or set kube_override_hostname."
                self.mistakes.about("The node name", name, remedy, hosts)

    def _addresses(self) -> None:
        owners = defaultdict(list)
        for host, node in self.nodes.items():
            for variable, address in (("ip", node["ip"]), ("ip6", node["ip6"])):
                if address:
                    owners[variable, address].append(host)
        for (variable, address), hosts in owners.items():
            if len(hosts) > 1:
                self.mistakes.about(variable, address, "Each node needs an address of its own.", hosts)

    def _endpoint(self) -> None:
        cluster = self.cluster
        name = cluster["apiserver_loadbalancer_domain_name"]
        if not cluster["endpoint_host"]:
            self.mistakes.add(
                "loadbalancer_apiserver has no address", "Add `address`, or set apiserver_loadbalancer_domain_name."
            )
        elif (address := as_ip(cluster["endpoint_host"])) is not None and (address.is_multicast() or not int(address)):
            self.mistakes.about("loadbalancer_apiserver", cluster["endpoint"], "Give an address that nodes can reach.")
        if not cluster["local_load_balancer"]:
            return
        if cluster["kube_apiserver_port"] == cluster["endpoint_port"]:
            remedy = "Each node's own load balancer listens there; choose another port."
            self.mistakes.about("kube_apiserver_port", cluster["kube_apiserver_port"], remedy)
        if name:
            remedy = f"Nodes use it only with loadbalancer_apiserver; without that they use {cluster['endpoint']}."
            self.warnings.about("apiserver_loadbalancer_domain_name", name, remedy)

    def _ranges(self) -> None:
        cluster = self.cluster
        self._family("", cluster["kube_pods_subnet"], cluster["kube_network_node_prefix"])
        self._services("", cluster["kube_service_addresses"])
        if cluster["ipv6_stack"]:
            self._family("_ipv6", cluster["kube_pods_subnet_ipv6"], cluster["kube_network_node_prefix_ipv6"])
            self._services("_ipv6", cluster["kube_service_addresses_ipv6"])

    def _family(self, suffix: str, pods: str | None, prefix: int | None) -> None:
        if not pods or not prefix:
            return
        variable, share = f"kube_pods_subnet{suffix}", f"kube_network_node_prefix{suffix} {prefix}"
        share_bits = prefix - IPNetwork(pods).prefixlen
        if (capacity := int(2**share_bits)) < len(self.nodes):
            needed = prefix - (len(self.nodes) - 1).bit_length()
            remedy = (
                f"With {share} it has room for {capacity} of the {len(self.nodes)} nodes; "
                f"use a /{needed} or larger, or a longer node prefix."
            )
            self.mistakes.about(variable, pods, remedy)
        elif share_bits > MAX_SHARE_BITS:
            remedy = f"With {share} Kubernetes takes at most a /{prefix - MAX_SHARE_BITS}; use a smaller range."
            self.mistakes.about(variable, pods, remedy)

    def _services(self, suffix: str, services: str | None) -> None:
        if services and IPNetwork(services).size <= DNS_SERVICE_INDEX:
            remedy = f"Cluster DNS takes address number {DNS_SERVICE_INDEX} in it; use a larger range."
            self.mistakes.about(f"kube_service_addresses{suffix}", services, remedy)

    def _etcd_timing(self) -> None:
        heartbeat, election = self.cluster["etcd_heartbeat_interval"], self.cluster["etcd_election_timeout"]
        if heartbeat and election and election < MIN_HEARTBEATS_PER_ELECTION * heartbeat:
            remedy = f"etcd needs at least {MIN_HEARTBEATS_PER_ELECTION} times etcd_heartbeat_interval, {heartbeat}."
            self.mistakes.about("etcd_election_timeout", election, remedy)

    def _proxy(self) -> None:
        proxied = {host: node for host, node in self.nodes.items() if node["http_proxy"] or node["https_proxy"]}
        if proxied and (size := len(self.cluster["no_proxy"].encode())) > no_proxy.MAX_BYTES:
            self.mistakes.add(
                f"no_proxy is {size} bytes long",
                f"An environment variable holds at most {no_proxy.MAX_BYTES}; "
                "set no_proxy_exclude_workers to true, and list ranges and domains instead of hosts.",
            )
        if http_only := [host for host, node in proxied.items() if not node["https_proxy"]]:
            remedy = "Downloads and image pulls over HTTPS will not use the proxy; set https_proxy too."
            self.warnings.add("http_proxy is set without https_proxy", remedy, http_only)

    def _kube_proxy(self) -> None:
        if self.cluster["kube_proxy_remove"] and (plugin := self.cluster["kube_network_plugin"]) in (
            "calico",
            "flannel",
        ):
            self.mistakes.about("kube_proxy_remove", True, f"Services need kube-proxy with {plugin}; set it to false.")

    def _runtimes(self) -> None:
        release = RELEASES.get(minor_of(self.cluster["kube_version"] or ""))
        for host, node in self.nodes.items():
            version = node["containerd_version"]
            if version and release and numbers(version) < numbers(release.oldest_containerd):
                remedy = f"This Kubernetes version needs {release.oldest_containerd} or later."
                self.mistakes.about("containerd_version", version, remedy, [host])
            default, others = node["containerd_default_runtime"], node["containerd_additional_runtimes"]
            if default not in (None, "runc") and others is not None and all(each["name"] != default for each in others):
                remedy = "Add a runtime of that name to containerd_additional_runtimes."
                self.mistakes.about("containerd_default_runtime", default, remedy, [host])
