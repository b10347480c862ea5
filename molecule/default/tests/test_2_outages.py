"""The same cluster, with hosts down or wiped."""

import pytest

import lab
from checks import cluster, hosts
from lab import Host, Playbook, inventory


def test_scale_works_with_the_first_control_plane_and_a_worker_down():
    cluster.put_dns_on("w1", "w2")
    Host("cp1").stop()
    Host("w1").stop()
    lab.add("w3", debian_12=True)
    logins = {name: hosts.logins(name) for name in ("cp3", "w2")}

    assert "Joined: w3." in Playbook("scale").succeeds().summary

    assert {name: hosts.logins(name) for name in logins} == logins
    assert "Debian GNU/Linux 12" in cluster.nodes()["w3"]["status"]["nodeInfo"]["osImage"]
    cluster.run_web_pods(["w3"])
    cluster.assert_pods_talk(["w2", "w3"])


def test_cluster_replaces_the_wiped_first_control_plane_and_reports_the_dead_worker():
    authority = Host("cp2").path("/etc/kubernetes/pki/ca.crt").read_text()
    Host("cp1").wipe()
    inventory.set_host_vars("w3", node_taints=["dedicated=batch:PreferNoSchedule"])

    # Less than Kubernetes takes to replace the CoreDNS replica on w1.
    summary = Playbook("cluster", node_wait_timeout=120).fails().summary

    assert "Joined: cp1." in summary
    assert f"Removed the etcd member at {Host('cp1').address}." in summary
    assert "Failed on w1: Cannot reach w1" in summary
    assert "No restarts." in summary
    assert len(cluster.dns_nodes() - {"w1"}) == 2
    assert cluster.taints("w3") == {"dedicated"}
    assert Host("cp1").path("/etc/kubernetes/pki/ca.crt").read_text() == authority


def test_a_rebooted_node_comes_back_by_itself():
    Host("w1").start()
    cluster.assert_whole()
    assert Host("w1").shell("cat /proc/sys/net/ipv4/ip_forward").strip() == "1"
    cluster.assert_pods_talk(["w1", "w2"])


@pytest.mark.long
def test_cluster_wakes_stopped_control_planes_together():
    for name in ("cp1", "cp2", "cp3"):
        Host(name).shell("systemctl stop kubelet; pkill -KILL -x etcd; pkill -KILL kube-apiserver")

    assert "Started kubelet on cp1, cp2, cp3." in Playbook("cluster").succeeds().summary

    cluster.assert_whole()
