"""The releases that the collection supports and installs."""

# The supported Kubernetes minors, each with the pause image tag that its kubeadm expects.
PAUSE_TAGS = {
    "1.33": "3.10",
    "1.34": "3.10.1",
    "1.35": "3.10.1",
    "1.36": "3.10.2",
    "1.37": "3.10.2",
    "1.38": "3.10.2",
}

SUPPORTED_MINORS = f"{min(PAUSE_TAGS)} to {max(PAUSE_TAGS)}"

# Not defaults of the variables: a node that is already there keeps what it runs.
DEFAULT_VERSIONS = {"containerd": "2.3.4", "runc": "1.4.3", "cni": "1.9.1", "calico": "3.32.1", "flannel": "0.28.9"}


def minor_of(version: str) -> str:
    return version.rpartition(".")[0]
