"""A cluster with a pod network that the user installs."""

import lab
from checks import cluster
from lab import Playbook, inventory


def test_done_means_registered(new_lab):
    new_lab(1, 1)
    inventory.set_group_vars(kube_network_plugin="none", kube_proxy_remove=True)

    assert "Joined: cp1, w1." in Playbook("cluster").succeeds().summary

    assert not any(map(cluster.is_ready, cluster.nodes().values()))
    assert cluster.STARTUP_TAINT not in cluster.taints("w1")
    assert not lab.kubectl("get", "daemonsets", "--all-namespaces", "--output=name")
    assert not Playbook("cluster").succeeds().changed_hosts
    refusal = Playbook("cluster", kube_network_plugin="flannel", kube_pods_subnet="10.200.0.0/16").fails().output
    assert "kube_network_plugin is flannel in the inventory and none in the cluster" in refusal
    assert "kube_pods_subnet is 10.200.0.0/16 in the inventory and 10.244.0.0/16 in the cluster" in refusal
