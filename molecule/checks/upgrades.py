"""What an upgrade from the lab's older Kubernetes to its newer must leave."""

import lab

from . import cluster

OLD, NEW = lab.KUBE_VERSIONS


def kubelet_versions():
    return {name: node["status"]["nodeInfo"]["kubeletVersion"].lstrip("v") for name, node in cluster.nodes().items()}


def assert_upgraded():
    def images():
        pods = cluster.pods("-n", "kube-system")
        return {pod["spec"]["containers"][0]["image"] for pod in pods if pod["metadata"]["name"].startswith("kube-")}

    assert set(kubelet_versions().values()) == {NEW}
    cluster.wait_for(lambda: {image.rpartition(":v")[2] for image in images()} == {NEW}, "the new kube-proxy")
    cluster.assert_whole()
