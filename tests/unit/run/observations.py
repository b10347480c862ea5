"""An inventory, and what its hosts would report."""

import json

import pytest
from ansible.template import Templar
from ansible_collections.evenkeel.k8s.plugins.module_utils._paths import CA_CERT, KUBELET_CONF, STATIC_PODS
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.resolve import resolve
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.work import Request
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run import drift, kubeadm, views
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.plan import make_plan
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.survey import RefusedError

CONTROL_PLANES = ["cp1", "cp2", "cp3"]
VERSIONS = dict.fromkeys(("kubeadm", "kubelet", "kubectl"), "1.34.3") | {
    "containerd": "2.0.1",
    "runc": "1.2.1",
    "cni": "1.5.1",
}
ETCD_TAGS = {"1.33": "3.5.21-0", "1.34": "3.6.5-0", "1.35": "3.6.6-0", "1.36": "3.6.8-0"}
MACHINE = {
    "os": {"id": "debian", "like": [], "version": "13"},
    "systemd": True,
    "architecture": "x86_64",
    "glibc": "2.41",
    "cpus": 2,
    "memory_mib": 2048,
    "free_mib": 8192,
    "product_uuid": "",
    "cgroup_version": 2,
    "swap": [],
    "programs": ["ip", "iptables"],
    "firewall": False,
    "resolv_conf": "/etc/resolv.conf",
    "has_containerd": False,
    "containerd_root": "",
    "runs_containerd": True,
    "kernel": "6.12.0",
    "has_bridge_filter": True,
    "kernel_takes_advertisements": [],
    "default_ip6": None,
    "listening": [],
}


def address(label):
    """cp1 is 192.0.2.1, and w1 is 192.0.2.101."""
    return f"192.0.2.{int(label[-1]) + (0 if label.startswith('cp') else 100)}"


def resolved(labels, variables):
    groups = {
        "kube_control_plane": [label for label in labels if label.startswith("cp")],
        "kube_node": [label for label in labels if not label.startswith("cp")],
    }
    shared = {"kube_version": "1.34.3", "ansible_inventory_sources": [], "groups": groups} | variables
    return resolve(groups, lambda host: shared | variables.get(host, {}) | {"inventory_hostname": host}, Templar())


class Site:
    """Blank hosts. A keyword is a variable of all hosts; one named after a host holds that host's own."""

    def __init__(self, labels="cp1 cp2 cp3 w1 w2", **variables):
        self.labels, self.variables, self.seen = [], variables, {}
        self.live = {"nodes": {}, "members": [], "alarms": [], "holder": "", "silent": [], "kube_proxy": {}}
        self.add(*labels.split())

    def add(self, *labels):
        self.labels += labels
        return self.wipe(*labels)

    def wipe(self, *labels):
        for label in labels:
            own = {"machine_id": f"id-{label}", "default_ip": address(label), "addresses": [address(label)]}
            blank = {"record": {}, "state": [], "ca_cert": "", "etcd_data": False, "versions": {}, "clock": [0, 1]}
            self.seen[label] = blank | {"machine": MACHINE | own, "images": {}, "certificates": {}}
            self._silence(label)
        return self

    def unplug(self, *labels):
        for label in labels:
            self.seen[label] = {"error": f"Cannot reach {label}"}
            self._silence(label)
        return self

    def stop(self, *labels):
        for label in labels:
            del self.seen[label]["cluster"]
            self.seen[label] |= {"trouble": "connection refused", "stopped": ["kubelet"]}
            self._silence(label)
        return self

    def _silence(self, label):
        self.live["nodes"].get(label.lower(), {})["ready"] = False
        self.member(label)["alive"] = False

    def member(self, label):
        return next((member for member in self.live["members"] if member["id"] == f"etcd-{label}"), {})

    def claim(self, label, ca="our CA", **record):
        """The host's side of a join."""
        control_plane = label.startswith("cp")
        ours = {
            "name": label.lower(),
            "address": address(label),
            "api_url": "url" if control_plane else None,
            "init": None,
        }
        state = [str(CA_CERT), str(KUBELET_CONF)]
        self.seen[label] |= {"record": ours | record, "state": state, "ca_cert": ca, "etcd_data": control_plane}
        self.seen[label]["versions"] = VERSIONS
        return self

    def build(self):
        """Make all hosts a healthy cluster, with the settings of this moment."""
        cluster = self.inventory()["cluster"]
        version = cluster["kube_version"]
        self.live["kubeadm_config"] = json.dumps(kubeadm.cluster_configuration(cluster))
        self.live["record"] = drift.cluster_record(cluster, {})["data"]
        for label in self.labels:
            self.claim(label)
            node = {"ready": True, "tainted": False, "admitted": True, "addresses": [address(label)]}
            node |= {"kubelet": version, "out_of_service": False, "cordoned": False}
            self.seen[label]["versions"] = VERSIONS | dict.fromkeys(("kubeadm", "kubelet", "kubectl"), version)
            self.live["nodes"][label.lower()] = node | {"control_plane": label.startswith("cp")}
            if label.startswith("cp"):
                self.seen[label]["cluster"] = self.live
                self.run_control_plane(label, version, cluster["etcd_image_tag"] or ETCD_TAGS[version[:4]])
                member = {"id": f"etcd-{label}", "name": label, "address": address(label)}
                self.live["members"].append(
                    member | {"learner": False, "alive": True, "leader": label == "cp1", "bytes": 1 << 21}
                )
        return self

    def run_control_plane(self, label, version, etcd_tag):
        images = {name: f"images.test/{name}:v{version}" for name in STATIC_PODS}
        self.seen[label]["images"] = images | {"etcd": f"images.test/etcd:{etcd_tag}"}

    def inventory(self, limit=None):
        found = resolved(self.labels, self.variables)
        assert not found.mistakes
        return {
            "cluster": found.cluster,
            "nodes": found.nodes,
            "overlaps": found.overlaps,
            "limit": limit or self.labels,
            "anchor": self.labels[0],
        }

    def plan(self, mode="cluster", limit=None):
        inventory = self.inventory(limit)
        asked = [label for label in self.labels if label.startswith("cp") or label in inventory["limit"]]
        return make_plan(mode, inventory, {label: self.seen[label] for label in asked})

    def work(self, planner, mode, limit=None, check_mode=False, **arguments):
        inventory = self.inventory(limit)
        named = arguments.get("node", "").split(",")
        asked = [label for label in self.labels if label.startswith("cp") or label in (*inventory["limit"], *named)]
        return planner(Request(mode, inventory, {label: self.seen[label] for label in asked}, arguments, check_mode))

    def refusal(self, mode="cluster", limit=None):
        with pytest.raises(RefusedError) as caught:
            self.plan(mode, limit)
        return str(caught.value)

    def cluster_view(self):
        return views.cluster_view(self.inventory()["cluster"], self.plan())

    def views(self):
        cluster, plan = self.inventory()["cluster"], self.plan()
        return {
            label: views.node_view(cluster, plan, plan.hosts[label], member=label in plan.members)
            for label in (*plan.members, *plan.newcomers)
        }
