"""What is left of the cluster, cp2, cp3, w1 and w2: backed up, restored three ways, and reset."""

import re

import pytest

import lab
from checks import cluster, hosts, state
from lab import Host, Playbook, inventory

CONTROL_PLANES = ["cp2", "cp3"]


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """The file, and the objects that it holds."""
    path = tmp_path_factory.mktemp("backups") / "cluster.tar"
    state.write("backed-up")
    objects = state.read()
    assert f"Wrote the backup {path}." in Playbook("backup", backup_file=path).succeeds().summary
    return path, objects


def restore(backup):
    path, objects = backup
    summary = Playbook("restore", backup_file=path, restore_confirmation="yes").succeeds().summary
    assert state.read() == objects
    assert cluster.etcd_members() == [(name, False) for name in CONTROL_PLANES]
    return summary


def test_a_backup_is_private_and_leaves_nothing_behind(backup):
    path, _ = backup
    assert list(path.parent.iterdir()) == [path]
    assert path.stat().st_mode & 0o777 == 0o600
    assert not Host("cp2").shell("find /home/admin -type f -size +100k")


@pytest.mark.long
def test_a_restore_onto_the_living_cluster_reports_the_node_that_joined_since(backup):
    lab.add("w4")
    Playbook("scale").succeeds()
    state.write("later")
    before = hosts.files("cp2")
    assert "add -e restore_confirmation=yes" in Playbook("restore", backup_file=backup[0]).fails().output
    assert hosts.files("cp2") == before

    summary = restore(backup)

    assert "Not in the backup: w4." in summary
    kept = re.search(r"Kept the replaced etcd data in (\S+) on cp2", summary)[1]
    assert Host("cp2").path(f"{kept}/member/snap/db").stat().st_size
    cluster.wait_for(lambda: state.revision() > 1_000_000_000, "w1 to renew its lease at a bumped revision")
    assert "Joined: w4." in Playbook("cluster", "--limit=w4").succeeds().summary
    cluster.assert_whole()


@pytest.mark.long
def test_with_the_quorum_lost_cluster_points_to_restore(backup):
    state.write("later")
    Host("cp3").wipe()
    before = hosts.files("cp2"), hosts.files("cp3")
    assert "run the `restore` playbook" in Playbook("cluster", apiserver_wait_timeout=1).fails().output
    assert (hosts.files("cp2"), hosts.files("cp3")) == before

    restore(backup)


def test_old_workers_reconnect_to_blank_control_planes(backup):
    state.write("later")
    kubelet, logins = hosts.pid("w1", "kubelet"), hosts.logins("w1")
    for name in CONTROL_PLANES:
        Host(name).wipe()

    restore(backup)

    lab.kubectl("delete", "pods", "--all", "--force")
    cluster.run_web_pods(["w1", "w2"])
    cluster.assert_pods_talk(["w1", "w2"])
    assert (hosts.pid("w1", "kubelet"), hosts.logins("w1")) == (kubelet, logins + 1)


def test_reset_removes_only_what_is_ours_and_cluster_can_start_again():
    host = Host("w1")
    host.shell("mkdir -p /srv/data /etc/kubernetes/pki; echo mine | tee /srv/data/file /etc/kubernetes/pki/oidc.crt")
    # Of a real pod, since the kubelet sweeps all other directories every two seconds.
    volume = f"/var/lib/kubelet/pods/{cluster.get('pod', 'web-w1')['metadata']['uid']}/volumes/my\\ disk"
    host.shell(f"mkdir -p {volume}; mount --bind /srv/data {volume}")
    host.shell("iptables -A INPUT -p tcp --dport 9 -j DROP; iptables -P FORWARD DROP")
    host.shell(
        f"ctr -n k8s.io images export --local /tmp/image {lab.BUSYBOX_IMAGE};"
        "ctr -n mine images import --local /tmp/image;"
        f"ctr -n mine run --detach --null-io {lab.BUSYBOX_IMAGE} mine sleep 12345"
    )
    assert "Run the `remove_node` playbook" in Playbook("reset", "--limit=w1", reset_confirmation="yes").fails().output

    summary = Playbook("reset", reset_confirmation="yes").succeeds().summary

    assert f"Reset {', '.join(each.name for each in lab.nodes())}.\n  Left containerd on w1" in summary
    assert host.shell("cat /srv/data/file /etc/kubernetes/pki/oidc.crt") == "mine\nmine\n"
    assert "RUNNING" in host.shell("ctr -n mine tasks list")
    rules = host.shell("iptables-save")
    assert "--dport 9 -j DROP" in rules
    assert ":FORWARD DROP" in rules
    for each in lab.nodes():
        assert not each.shell("pgrep 'kube|etcd|pause|httpd' || true; iptables-save | grep KUBE || true")
        assert not each.shell("grep -E 'kubelet|k8s.io|netns' /proc/mounts || true; ip route | grep 10.244 || true")
    assert not Host("cp2").shell("find /etc/kubernetes /etc/containerd /var/lib/containerd /opt -type f || true")
    host.shell("iptables -P FORWARD ACCEPT")
    inventory.remove("cp3")
    assert "Joined: cp2, w1." in Playbook("cluster", "--limit=cp2,w1").succeeds().summary
