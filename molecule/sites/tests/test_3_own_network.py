"""The collection from its tarball, inside a user's own playbook, with a pod network that the user installs."""

import lab
from checks import cluster
from checks.install import Installation
from lab import Playbook, inventory

OWN_PLAYBOOK = """
- import_playbook: evenkeel.k8s.cluster
- import_playbook: evenkeel.k8s.scale
- import_playbook: evenkeel.k8s.status
"""


def test_done_means_registered(new_lab, tmp_path):
    new_lab(1, 1)
    inventory.set_group_vars(kube_network_plugin="none", kube_proxy_remove=True)
    # First in the inventory. Contacting it would fail.
    (inventory.PATH / "0-others.ini").write_text("[others]\nmail ansible_connection=there_is_no_such_plugin\n")
    (tmp_path / "site.yml").write_text(OWN_PLAYBOOK)
    installed = Installation(tmp_path)
    installed.from_tarball()
    assert not {"molecule", "tests", "benchmarks"} & {path.name for path in installed.collection.iterdir()}
    assert "-m pip install netaddr" in installed.playbook("evenkeel.k8s.cluster", succeeds=False)
    installed.add_requirements()

    output = installed.playbook("site.yml", succeeds=False)

    assert "Joined: cp1, w1." in output
    assert "No nodes to add." in output
    assert "Needs attention:\n- cp1: Its Node is not Ready.\n- w1: Its Node is not Ready.\n" in output
    assert cluster.STARTUP_TAINT not in cluster.taints("w1")
    assert not lab.kubectl("get", "daemonsets", "--all-namespaces", "--output=name")
    refusal = Playbook("cluster", kube_network_plugin="custom_cni", kube_pods_subnet="10.200.0.0/16").fails().output
    assert "kube_network_plugin is custom_cni in the inventory and none in the cluster" in refusal
    assert "kube_pods_subnet is 10.200.0.0/16 in the inventory and 10.244.0.0/16 in the cluster" in refusal
