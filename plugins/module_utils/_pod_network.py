"""What kube-proxy and a pod network leave on a host: interfaces, routes, packet-filter chains and files."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Collection
from pathlib import Path

from . import _containerd, _mounts
from ._commands import attempt, run
from ._errors import ClusterError
from ._files import read

_CONFIGS = Path("/etc/cni/net.d")
_LEASES = Path("/var/lib/cni/networks")
_NAMESPACES = Path("/run/netns")
_AGENTS_STATE = ("/run/flannel", "/run/calico", "/var/lib/calico", "/var/log/calico")
_LINKS = (
    *("cni0", "kube-ipvs0", "flannel.1", "flannel-v6.1", "vxlan.calico", "vxlan-v6.calico"),
    *("cilium_host", "cilium_vxlan"),
)
_OUR_CHAIN = re.compile(r"KUBE-|cali-|FLANNEL-|CILIUM_")


def remove_links() -> None:
    for link in _LINKS:
        if Path("/sys/class/net", link).exists():
            run(["ip", "link", "delete", link])


def _remove_routes(pod_range: str) -> None:
    ip = ["ip", "-6" if ":" in pod_range else "-4"]
    for route in json.loads(attempt([*ip, "-json", "route", "show", "root", pod_range]).stdout or "[]"):
        if route.get("protocol") != "kernel":
            attempt([*ip, "route", "delete", route["dst"]])


def chain_removal(saved: str, networks: Collection[str]) -> str:
    """Input for `iptables-restore --noflush`. Other runtimes make CNI-* chains too, for networks of other names."""
    comments = [f'name: \\"{network}\\"' for network in networks]
    script = []
    for table, body in re.findall(r"(?ms)^\*(\w+)\n(.*?)^COMMIT", saved):
        rules = [
            (chain, rule, "".join(re.findall(r" -[jg] (\S+)", rule)[-1:]))
            for chain, rule in re.findall(r"(?m)^-A (\S+)(.*)", body)
        ]
        ours = {rule for _, rule, _ in rules if any(mark in rule for mark in (*comments, '--comment "cali:'))}
        chains = set(filter(_OUR_CHAIN.match, re.findall(r"(?m)^:(\S+)", body)))
        chains |= {target for _, rule, target in rules if rule in ours and re.fullmatch(r"CNI-(DN-)?[0-9a-f]+", target)}
        lines = [
            f"-D {chain}{rule}"
            for chain, rule, target in rules
            if chain not in chains and (target in chains or rule in ours)
        ]
        lines += [f"{verb} {chain}" for verb in ("-F", "-X") for chain in sorted(chains)]
        script += [f"*{table}", *lines, "COMMIT"] if lines else []
    return "".join(f"{line}\n" for line in script)


def _remove_chains(networks: Collection[str]) -> None:
    for program in (f"{family}{backend}" for family in ("iptables", "ip6tables") for backend in ("-nft", "-legacy")):
        if script := chain_removal(attempt([f"{program}-save"]).stdout, networks):
            run([f"{program}-restore", "--noflush"], script)


def _let_kube_proxy_clean_up() -> None:
    """Its image has the tools for nftables and IPVS, which the host may lack."""
    for image in sorted(name for name in _containerd.images() if "/kube-proxy:" in name)[-1:]:
        with contextlib.suppress(ClusterError):
            _containerd.run_once(image, ["--privileged", "--net-host"], ["kube-proxy", "--cleanup"])


def remove(pod_ranges: list[str], since: float) -> None:
    """A CNI configuration from before `since`, or of another runtime's, is not ours."""
    configs = [
        path
        for path in _CONFIGS.glob("*")
        if path.is_file() and path.stat().st_mtime >= since and not re.search(r"nerdctl|podman", path.name)
    ]
    networks = {name for path in configs for name in re.findall(r'"name":\s*"(\w[\w.-]*)"', read(path))[:1]}
    _let_kube_proxy_clean_up()
    _remove_chains(networks)
    namespaces = list(_NAMESPACES.glob("cni-*"))
    _mounts.unmount([path.resolve() for path in namespaces])
    remove_links()
    for pod_range in pod_ranges:
        _remove_routes(pod_range)
    for path in (*namespaces, *(_LEASES / network for network in networks), *map(Path, _AGENTS_STATE), *configs):
        _mounts.remove(path)
