"""A kube-proxy that crashes, which the lab cannot stage without touching the machine's kernel."""

import itertools
from types import SimpleNamespace

import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError
from ansible_collections.evenkeel.k8s.plugins.modules import kube_proxy

READY = {"conditions": [{"type": "Ready", "status": "True"}]}


class Cluster:
    """Replaces a deleted pod at once, with one that runs the ConfigMap of that moment."""

    def __init__(self, *nodes):
        self.data, self.down, self.pods, self.starts = {"config.conf": "old"}, set(), {}, []
        for node in nodes:
            self.delete(node)
        self.starts.clear()

    def delete(self, path):
        node, config = path.rpartition("/")[2], self.data["config.conf"]
        self.starts.append((node, config))
        state = {"terminated": {"exitCode": 1}} if config == "bad" else {}
        self.pods[node] = {
            "metadata": {"name": node, "namespace": "kube-system", "uid": f"{node} {len(self.starts)}"},
            "spec": {"nodeName": node},
            "status": READY | {"containerStatuses": [{"lastState": state}]},
        }

    def items(self, path):
        if path == kube_proxy.NODES:
            return [{"metadata": {"name": name}, "status": READY} for name in self.pods.keys() - self.down]
        return [pod for name, pod in self.pods.items() if "nodeName" not in path or path.endswith(name)]

    def config_map(self, name):
        return dict(self.data)

    def patch(self, path, patch):
        if path == kube_proxy.CONFIG_MAP:
            self.data = {key: value for key, value in (self.data | patch["data"]).items() if value}
        else:
            self.pods[path.rpartition("/")[2]]["metadata"] |= patch["metadata"]


@pytest.fixture
def cluster(monkeypatch):
    cluster = Cluster("a", "b", "c")
    monkeypatch.setattr(kube_proxy, "Api", lambda: cluster)
    monkeypatch.setattr(kube_proxy, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    return cluster


def test_a_crash_costs_one_pod_and_undoing_the_setting_costs_none(cluster, call):
    with pytest.raises(ClusterError, match=r"kube-proxy on a exited with 1\.\nIts previous settings are back"):
        call(kube_proxy, config="bad", nodes=["a", "b", "c"])
    call(kube_proxy, config="old", nodes=["a", "b", "c"])
    assert (cluster.starts, cluster.data) == ([("a", "bad"), ("a", "old")], {"config.conf": "old"})


def test_a_node_that_is_down_holds_up_no_other_and_is_done_later(cluster, call):
    cluster.down = {"a"}
    call(kube_proxy, config="new", nodes=["a", "b", "c"])
    cluster.down = set()
    call(kube_proxy, config="new", nodes=["a", "b", "c"])
    assert (cluster.starts, cluster.data) == ([(node, "new") for node in "bca"], {"config.conf": "new"})
