"""The releases that the collection supports and installs."""

import re
from typing import NamedTuple


class Release(NamedTuple):
    pause_tag: str
    # Never below 2.1: before it, a drop-in replaces a whole section of our configuration.
    oldest_containerd: str
    etcd_minor: str
    runs_on_cgroup_v1: bool = False
    annotates_cri_socket: bool = False


# All that differs between the supported Kubernetes minors.
RELEASES = {
    "1.33": Release("3.10", "2.1.0", "3.5", runs_on_cgroup_v1=True, annotates_cri_socket=True),
    "1.34": Release("3.10.1", "2.1.3", "3.6", runs_on_cgroup_v1=True),
    "1.35": Release("3.10.1", "2.1.5", "3.6"),
    "1.36": Release("3.10.2", "2.2.0", "3.6"),
    "1.37": Release("3.10.2", "2.2.0", "3.7"),
    "1.38": Release("3.10.2", "2.2.0", "3.7"),
}

# The oldest release of each etcd minor from which etcd supports an upgrade to the next.
FIT_ETCD_TAGS = {"3.5": "3.5.32-0", "3.6": "3.6.11-0"}

SUPPORTED_MINORS = f"{min(RELEASES)} to {max(RELEASES)}"

# Not defaults of the variables: a node that is already there keeps what it runs.
DEFAULT_VERSIONS = {"containerd": "2.3.4", "runc": "1.4.3", "cni": "1.9.1", "calico": "3.32.1", "flannel": "0.28.9"}


def minor_of(version: str) -> str:
    return version.rpartition(".")[0]


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def pause_image(repository: str, kube_version: str) -> str:
    release = RELEASES.get(minor_of(kube_version))
    return f"{repository}/pause:{release and release.pause_tag}"
