"""A cluster that is born through a power cut, upgraded, and grown through another. `make chaos` draws many more."""

import pytest

import lab
from checks import cluster, hosts, upgrades
from checks.kills import Moment, kill_and_run_again
from checks.upgrades import NEW, OLD
from lab import Host, Playbook, inventory


def test_a_power_cut_in_the_middle_of_init(new_lab):
    new_lab(1, 1, kube_version=OLD)
    inventory.set_group_vars(kube_kubeadm_apiserver_extra_args={"event-ttl": "2h"}, kubelet_max_pods=77)
    kill_and_run_again("cluster", Moment("Start the first control plane", 4, power_cut="cp1"))


@pytest.mark.long
def test_an_upgrade_stops_at_a_disruption_budget_and_names_it(tmp_path):
    cluster.run_guarded_service("precious", 1, 1)
    lab.aim_at(NEW)
    for moment in ("pre", "post"):
        hook = tmp_path / f"{moment}.yml"
        hook.write_text(f"- ansible.builtin.shell: echo {moment} $(kubelet --version) >> /srv/hooks\n")
        inventory.set_host_vars("w1", **{f"{moment}_upgrade_hooks": str(hook)})
    before = hosts.files("cp1")
    assert (
        f"Would upgrade cp1, w1, 1 at a time: Kubernetes {OLD} to {NEW}."
        in Playbook("upgrade_cluster", "--check").succeeds().summary
    )
    assert hosts.files("cp1") == before

    summary = Playbook("upgrade_cluster", drain_timeout=15).fails().summary

    assert "Upgraded cp1." in summary
    assert "The disruption budget precious needs 1 healthy pods" in summary
    assert upgrades.kubelet_versions() == {"cp1": NEW, "w1": OLD}
    assert not cluster.cordoned()
    (kept,) = Host("cp1").path("/var/backups/evenkeel").iterdir()
    assert kept.read_bytes() == (inventory.PATH / ".artifacts/backups" / kept.name).read_bytes()


@pytest.mark.long
def test_the_next_run_does_what_remains_and_leaves_someone_elses_cordon():
    lab.kubectl("delete", "poddisruptionbudget", "precious")
    lab.kubectl("cordon", "w1")
    before = hosts.control_plane(["cp1"])

    assert "Upgraded w1." in Playbook("upgrade_cluster").succeeds().summary

    assert not hosts.restarted(before)
    assert cluster.cordoned() == {"w1"}
    assert Host("w1").shell("uniq /srv/hooks") == f"pre Kubernetes v{OLD}\npost Kubernetes v{NEW}\n"
    upgrades.assert_upgraded()
    assert "--event-ttl=2h" in hosts.command_line("cp1", "kube-apiserver")
    assert cluster.nodes()["w1"]["status"]["capacity"]["pods"] == "77"
    assert not Playbook("cluster").succeeds().changed_hosts


def test_a_power_cut_in_the_middle_of_a_control_plane_join():
    lab.add("cp2")
    kill_and_run_again("cluster", Moment("Add the etcd member", 3, power_cut="cp2"))


def test_a_living_control_plane_is_removed_and_the_last_is_not():
    assert "Removed cp1." in Playbook("remove_node", node="cp1").succeeds().summary
    assert cluster.etcd_members() == [("cp2", False)]
    assert "the last control plane" in Playbook("remove_node", node="cp2").fails().output
