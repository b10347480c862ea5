"""The same cluster, repaired and made smaller."""

import lab
from checks import cluster, hosts
from lab import Host, Playbook, inventory


def test_a_control_plane_that_lost_only_its_etcd_directory_joins_again():
    Host("cp2").shell("rm -r /var/lib/etcd; pkill -KILL -x etcd")
    cluster.wait_for(Host("cp2").path("/var/lib/etcd/member").exists, "etcd to make an empty directory")

    summary = Playbook("cluster", "--limit=cp2").succeeds().summary

    assert f"Removed the etcd member at {Host('cp2').address}." in summary
    cluster.assert_whole()


def test_a_blocked_drain_names_the_budget_and_undoes_its_cordon():
    cluster.run_guarded_service("precious", 1, 1, nodeSelector={"kubernetes.io/hostname": "w3"})

    summary = Playbook("remove_node", node="w3", drain_timeout=3).fails().summary

    assert "The disruption budget precious needs 1 healthy pods" in summary
    assert not cluster.cordoned()
    lab.kubectl("delete", "poddisruptionbudget", "precious")


def test_a_worker_is_removed_and_cleaned_without_disturbing_the_others():
    before = hosts.files("w1"), hosts.pid("w1", "containerd"), hosts.pid("w1", "kubelet"), hosts.logins("w1")

    assert "Removed w3." in Playbook("remove_node", node="W3").succeeds().summary

    assert "w3" not in cluster.nodes()
    assert not Host("w3").shell("pgrep 'kube|containerd|httpd|pause' || true; ls /usr/local/bin")
    assert (hosts.files("w1"), hosts.pid("w1", "containerd"), hosts.pid("w1", "kubelet"), hosts.logins("w1")) == before
    lab.kubectl("delete", "deployment", "precious")
    inventory.remove("w3")
    Host("w3").discard()


def test_with_the_first_control_plane_dead_the_quorum_is_kept_and_certificates_are_renewed():
    Host("cp1").stop()
    serial = hosts.served_certificate("cp3", 6443).serial_number

    assert "cp1: It cannot be reached." in Playbook("status").fails().output
    assert "That would lose etcd's quorum, since cp1 is down" in Playbook("remove_node", node="cp2").fails().output
    summary = Playbook("renew_certs", "--limit=cp1,cp3").fails().summary

    assert "Renewed the certificates on cp3." in summary
    assert "Failed on cp1: Its certificates were not renewed." in summary
    assert hosts.served_certificate("cp3", 6443).serial_number != serial


def test_a_dead_control_plane_that_has_left_the_inventory_needs_no_flag():
    inventory.remove("cp1")
    Host("cp1").discard()

    assert "Removed cp1, without cleaning its host." in Playbook("remove_node", node="cp1").succeeds().summary

    cluster.assert_whole()
