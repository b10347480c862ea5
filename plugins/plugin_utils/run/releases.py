"""Which programs a node gets, and where their makers publish them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..inventory.settings import Cluster, Node
from ..inventory.versions import DEFAULT_VERSIONS, numbers
from .state import Json
from .systems import ARCHITECTURES

KUBERNETES_PROGRAMS = ("kubeadm", "kubelet", "kubectl")
CONTAINERD_GLIBC = (2, 35)


@dataclass(frozen=True)
class Source:
    url: str
    checksum_url: str = "{url}.sha256"
    checksum_variable: str = "{name}_binary_checksum"
    directory: str = "/usr/local/bin"
    members: tuple[str, ...] = ()
    shared: bool = False


SOURCES = {
    **dict.fromkeys(KUBERNETES_PROGRAMS, Source("{dl}/release/v{version}/bin/linux/{arch}/{name}")),
    "containerd": Source(
        "{github}/containerd/containerd/releases/download/v{version}/containerd-{static}{version}-linux-{arch}.tar.gz",
        "{url}.sha256sum",
        "containerd_archive_checksum",
        members=("containerd", "containerd-shim-runc-v2", "ctr"),
    ),
    "runc": Source("{github}/opencontainers/runc/releases/download/v{version}/runc.{arch}", "{beside}/runc.sha256sum"),
    "cni": Source(
        "{github}/containernetworking/plugins/releases/download/v{version}/cni-plugins-linux-{arch}-v{version}.tgz",
        directory="/opt/cni/bin",
        members=("*",),
        # Pod networks install their own builds of some of these.
        shared=True,
    ),
}


def versions(cluster: Cluster, node: Node, running: Mapping[str, str]) -> dict[str, str]:
    """`running` is what a member has installed. It keeps that unless the inventory names a runtime's version."""
    asked: Mapping[str, Any] = node
    # All follow the kubelet, which an upgrade replaces last.
    kubernetes = dict.fromkeys(KUBERNETES_PROGRAMS, running.get("kubelet", cluster["kube_version"]))
    runtime = {
        name: asked[f"{name}_version"] or running.get(name, DEFAULT_VERSIONS[name])
        for name in SOURCES
        if name not in kubernetes
    }
    return kubernetes | runtime


def upgraded_versions(cluster: Cluster, node: Node, running: Mapping[str, str]) -> dict[str, str]:
    """Our defaults apply again, but never take a node back."""
    newer = {
        name: version
        for name, version in running.items()
        if name in DEFAULT_VERSIONS and numbers(version) > numbers(DEFAULT_VERSIONS[name])
    }
    return versions(cluster, node, newer)


def releases_for(node: Node, wanted: Mapping[str, str], machine: Json) -> list[Json]:
    static = node["containerd_static_binary"] or numbers(machine["glibc"]) < CONTAINERD_GLIBC
    return releases(node, wanted, ARCHITECTURES[machine["architecture"]], static=static)


def releases(node: Node, wanted: Mapping[str, str], arch: str, *, static: bool) -> list[Json]:
    asked: Mapping[str, Any] = node
    fields = {
        "dl": node["dl_k8s_io_url"].rstrip("/"),
        "github": node["github_url"].rstrip("/"),
        "arch": arch,
        "static": "static-" if static else "",
    }
    listed = []
    for name, source in SOURCES.items():
        own_url = asked[f"{name}_download_url"]
        url = (
            own_url.replace("{arch}", arch) if own_url else source.url.format(name=name, version=wanted[name], **fields)
        )
        listed.append(
            {
                "id": f"{arch}/{name}-{fields['static'] if name == 'containerd' else ''}{wanted[name]}",
                "name": name,
                "version": wanted[name],
                "url": url,
                "checksum": asked[source.checksum_variable.format(name=name)],
                "checksum_url": source.checksum_url.format(url=url, beside=url.rpartition("/")[0]),
                "directory": source.directory,
                "members": list(source.members),
                "shared": source.shared,
            }
        )
    return listed
