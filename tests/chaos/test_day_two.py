"""The upgrade at full size, day-two runs that are killed, and other long variations."""

import time
from functools import partial

from ansible_collections.evenkeel.k8s.plugins.module_utils._files import read

import lab
from checks import clients, cluster, hosts, state, upgrades
from lab import Host, Playbook, faults, inventory
from lab.playbook import OnlinePlaybook


def kill(run, task, seconds):
    run.until(task)
    time.sleep(seconds)
    assert run.is_running
    run.kill()


def test_no_request_fails_during_an_upgrade(new_lab):
    new_lab(3, 2, kube_version=upgrades.OLD)
    volume = {"name": "extra", "hostPath": "/srv", "mountPath": "/extra"}
    inventory.set_group_vars(supplementary_addresses_in_ssl_keys="api.example.test", etcd_extra_volumes=[volume])
    Playbook("cluster").succeeds()
    service = cluster.run_guarded_service("shop", 3, 2)
    lab.aim_at(upgrades.NEW)

    with clients.always_answering(clients.API), clients.always_answering(service, Host("cp1")):
        assert "Upgraded cp1, cp2, cp3, w1, w2." in Playbook("upgrade_cluster").succeeds().summary

    upgrades.assert_upgraded()
    assert not cluster.cordoned()
    assert "api.example.test" in str(hosts.served_certificate("cp3", 6443).extensions)
    assert not Playbook("cluster").succeeds().changed_hosts
    assert "Nothing to upgrade." in Playbook("upgrade_cluster").succeeds().summary


def test_a_killed_restore_is_finished_by_the_next(tmp_path):
    state.write("backed-up")
    objects, arguments = state.read(), {"backup_file": tmp_path / "cluster.tar", "restore_confirmation": "yes"}
    Playbook("backup", **arguments).succeeds()
    state.write("later")

    kill(Playbook("restore", **arguments), "Run the restore's stage start", 0.7)

    assert "Run the `restore` playbook again" in Playbook("cluster").fails().output
    Playbook("restore", **arguments).succeeds()
    assert state.read() == objects
    cluster.assert_whole()


def test_a_killed_upgrade_from_a_bundle_is_finished_by_the_next(new_lab, tmp_path):
    new_lab(1, 2, kube_version=upgrades.OLD)
    Playbook("cluster").succeeds()
    lab.aim_at(upgrades.NEW)
    OnlinePlaybook("bundle", bundle_file=tmp_path / "site.tar").succeeds()
    faults.proxy_off()
    upgrade = partial(Playbook, "upgrade_cluster", bundle_file=tmp_path / "site.tar", upgrade_batch_size="100%")

    kill(upgrade(), "Run kubeadm upgrade", 20)
    kill(upgrade(), "Run containerd and the kubelet", 2)
    output = upgrade().succeeds().output

    assert output.count("Put the node back in service") == 2
    upgrades.assert_upgraded()
    assert not cluster.cordoned()


def test_a_run_killed_with_a_bad_flag_on_the_only_apiserver_is_undone_by_the_next():
    inventory.set_group_vars(kube_kubeadm_apiserver_extra_args={"event-tll": "2h"})
    manifest = Host("cp1").path("/etc/kubernetes/manifests/kube-apiserver.yaml")
    run = Playbook("cluster")
    try:
        # The manifest is away while the old apiserver stops, and then reads as empty.
        lab.wait_until(lambda: "event-tll" in read(manifest), "the flag to be written", timeout=120)
    finally:
        run.kill()
    Host("cp1").stop()
    Host("cp1").start()
    inventory.set_group_vars(kube_kubeadm_apiserver_extra_args=None)

    Playbook("cluster").succeeds()

    cluster.assert_whole()


def test_a_cluster_whose_certificates_have_expired_is_brought_back():
    hosts.age_certificates("cp1", "all", "1s")
    time.sleep(2)
    # People try this first. The kubelet then ends no pod until it has reached the API.
    Host("cp1").exec("systemctl", "restart", "kubelet")
    assert "No control plane is healthy" in Playbook("status").fails().output

    assert "Renewed the certificates on cp1." in Playbook("cluster").succeeds().summary

    cluster.assert_whole()


def test_check_mode_changes_nothing(tmp_path):
    Playbook("backup", backup_file=tmp_path / "real.tar").succeeds()
    before = [hosts.files(host.name) for host in lab.nodes()], hosts.control_plane(["cp1"]), set(cluster.nodes())
    for playbook, arguments, prediction in (
        ("remove_node", {"node": "w1"}, "Would drain and remove w1."),
        ("reset", {}, "Would reset cp1, w1, w2."),
        ("renew_certs", {}, "Would renew the certificates on cp1."),
        ("backup", {"backup_file": tmp_path / "other.tar"}, "Would write the backup"),
        ("restore", {"backup_file": tmp_path / "real.tar"}, "Would restore the state of"),
    ):
        assert prediction in Playbook(playbook, "--check", **arguments).succeeds().summary
    assert (
        [hosts.files(host.name) for host in lab.nodes()],
        hosts.control_plane(["cp1"]),
        set(cluster.nodes()),
    ) == before
    assert [path.name for path in tmp_path.iterdir()] == ["real.tar"]
