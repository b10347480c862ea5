"""A cluster that is born with a stalling etcd, and then scaled."""

import re
import time

import pytest

import checks
import lab
from checks import cluster, hosts
from lab import Host, Playbook, faults, gateway, inventory

OLD = ["cp1", "w1"]


@pytest.fixture(scope="module", autouse=True)
def _blank_hosts(new_lab):
    new_lab(1, 1)


def test_an_etcd_that_stalls_for_good_is_named_and_its_logs_are_saved():
    run = Playbook("cluster", kubeadm_timeout=40).until("Finish the first control plane")
    faults.freeze("cp1", "etcd")
    summary = run.fails().summary
    faults.thaw("cp1", "etcd")

    assert 'Failed on cp1: at "Finish the first control plane"' in summary
    assert "Likely cause: etcd does not answer" in summary
    logs = inventory.PATH / ".artifacts/logs/cp1"
    assert f"Logs: {logs}" in summary
    for name in ("kubeadm", "kubelet", "containerd", "etcd", "kube-apiserver"):
        text = (logs / f"{name}.log").read_text()
        assert text
        assert not [secret for secret in hosts.PROXY_SECRETS if secret in text]


def test_default_settings_outlast_an_etcd_that_stalls_for_a_while():
    run = Playbook("cluster").until("Finish the first control plane")
    faults.freeze("cp1", "etcd")
    # kubeadm gives up after 60.
    time.sleep(90 if checks.IS_LONG else 65)
    faults.thaw("cp1", "etcd")
    assert "still waiting for kubeadm init's API phases" in run.succeeds().output
    cluster.assert_whole()
    cluster.run_web_pods(OLD)
    cluster.wait_for(lambda: all(map(cluster.is_ready, cluster.pods("-A"))), "all pods to be ready")


@pytest.mark.parametrize(("exclude_workers", "new", "options"), [(True, "w2", ["--limit=w2"]), (False, "w3", [])])
def test_scaling_changes_nothing_on_old_nodes(exclude_workers, new, options):
    inventory.set_group_vars(no_proxy_exclude_workers=exclude_workers)
    lab.add(new)
    inventory.add(new, first=True)
    files, processes, logins = [hosts.files(name) for name in OLD], hosts.processes(OLD), hosts.logins("w1")

    assert f"Would join: {new}." in Playbook("scale", "--check", "--diff", *options).succeeds().summary
    assert not Host(new).path("/usr/local/bin/kubelet").exists()
    assert Playbook("scale", *options).succeeds().summary == f"  Joined: {new}.\n  No restarts.\n"

    assert [hosts.files(name) for name in OLD] == files
    assert hosts.logins("w1") == logins
    assert not cluster.join_secrets()
    later = Playbook("cluster").succeeds()
    assert hosts.processes(OLD) == processes
    assert "No restarts." in later.summary
    assert ("Pending: a restart of containerd on cp1, w1, w2," in later.summary) != exclude_workers
    assert (Host(new).address in Host("w1").path("/etc/containerd/proxy.env").read_text()) != exclude_workers


def test_the_pending_restart_happens_when_asked_for():
    """This is what other installers do unasked, and what the test above would catch."""
    before = hosts.processes(OLD)
    assert (
        "Restarted containerd on w1."
        in Playbook("cluster", "--limit=w1", containerd_restart_pending=True).succeeds().summary
    )
    after = hosts.processes(OLD)
    assert [key for key in before if after[key] != before[key]] == [("w1", "containerd")]
    assert Host("w3").address in hosts.environment("w1", "containerd")["NO_PROXY"]
    inventory.set_group_vars(no_proxy_exclude_workers=None)


def test_scale_with_nothing_to_add_says_so_and_refuses_other_work():
    idle = Playbook("scale").succeeds()
    assert "No nodes to add." in idle.summary
    assert not idle.changed_hosts
    for playbook in ("scale", "cluster"):
        assert "`upgrade_cluster`" in Playbook(playbook, "--limit=cp1", kube_version="1.34.4").fails().output
    inventory.add("cp2")
    assert "For the control plane cp2, run the `cluster` playbook" in Playbook("scale").fails().output
    inventory.remove("cp2")


def test_a_node_that_registers_late_is_waited_for_by_its_own_name():
    cluster.remove_worker("w2")
    cluster.remove_worker("w3")
    inventory.set_host_vars("w3", kube_override_hostname="Late-Node")
    faults.delay_kubelet("w2", 20)
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["nodes"]}
    policy = {
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": "object.metadata.name != 'late-node'"}],
    }
    common = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "late"}}
    cluster.apply(
        common | {"kind": "ValidatingAdmissionPolicy", "spec": policy},
        common
        | {"kind": "ValidatingAdmissionPolicyBinding", "spec": {"policyName": "late", "validationActions": ["Deny"]}},
    )

    run = Playbook("scale").until("still waiting for the Node late-node to be registered")
    time.sleep(15)
    assert "Unable to register node" in Host("w3").shell("journalctl --unit=kubelet")
    lab.kubectl("delete", "validatingadmissionpolicybinding", "late")

    assert "Joined: w2, w3." in run.succeeds().summary
    for name in ("w2", "late-node"):
        (proxy,) = cluster.pods(
            "-n", "kube-system", "-l", "k8s-app=kube-proxy", f"--field-selector=spec.nodeName={name}"
        )
        assert proxy["status"]["containerStatuses"][0]["restartCount"] == 0
        log = lab.kubectl("-n", "kube-system", "logs", proxy["metadata"]["name"])
        assert "Successfully retrieved NodeIPs" in log
        assert "127.0.0.1" not in log
    cluster.remove_worker("w3")
    lab.kubectl("delete", "node", "late-node")
    inventory.set_host_vars("w3", kube_override_hostname=None)


def test_no_workload_lands_before_the_routes_and_a_node_without_them_stays_tainted():
    lab.add("w4")
    for name in ("w3", "w4"):
        faults.hold_routes(name)
        cluster.apply(cluster.web_pod(f"waits-for-{name}", nodeSelector={"kubernetes.io/hostname": name}))

    def placed():
        return {pod["spec"].get("nodeName") for pod in cluster.pods() if pod["metadata"]["name"].startswith("waits")}

    run = Playbook("scale", node_wait_timeout=55).until("Ask cluster DNS")
    cluster.wait_for(lambda: cluster.is_ready(cluster.nodes()["w3"]), "w3 to be Ready")
    time.sleep(30)
    # Nothing but our taint keeps the pod off.
    assert cluster.taints("w3") == {cluster.STARTUP_TAINT}
    assert placed() == {None}
    faults.release_routes("w3")
    summary = run.fails().summary

    assert "Joined: w3." in summary
    assert re.search(r"Failed on w4: .*the routes between pods do not work", summary)
    assert cluster.taints("w4") == {cluster.STARTUP_TAINT}
    cluster.wait_for(lambda: placed() == {"w3", None}, "the pod to land on w3")
    assert not cluster.join_secrets()
    faults.release_routes("w4")
    assert "Joined: w4." in Playbook("scale").succeeds().summary
    cluster.assert_whole()


def test_a_host_of_another_cluster_is_refused_untouched():
    lab.kubectl("delete", "node", "w4")
    Host("w4").write(
        "/etc/kubernetes/pki/ca.crt", Host("cp1").path("/etc/kubernetes/pki/front-proxy-ca.crt").read_text()
    )
    before = hosts.files("w4")
    assert "Failed on w4: It belongs to another cluster" in Playbook("scale").fails().summary
    assert "w4: It belongs to another cluster" in Playbook("cluster").fails().output
    assert hosts.files("w4") == before
    for name in ("w3", "w4"):
        inventory.remove(name)
        Host(name).discard()
    lab.kubectl("delete", "node", "w3")


def test_cluster_joins_a_wiped_worker_again():
    Host("w2").wipe()
    summary = Playbook("cluster").succeeds().summary
    assert "Joined: w2." in summary
    assert "Removed the Node w2." in summary
    cluster.assert_whole()


def test_a_real_proxy_change_stops_at_the_first_node_that_fails():
    inventory.set_group_vars(additional_no_proxy="corp.test")
    inventory.set_host_vars("w1", containerd_extra_runtime_args={"enable_selinux": "not a boolean"})
    untouched = hosts.files("w2"), hosts.pid("w2", "containerd")

    summary = Playbook("cluster").fails().summary

    assert "Restarted containerd on cp1." in summary
    assert re.search(r"(?s)Failed on w1: .*Its previous settings are back", summary)
    assert "corp.test" in hosts.environment("cp1", "containerd")["NO_PROXY"]
    assert "corp.test" not in hosts.environment("w1", "containerd")["NO_PROXY"]
    assert (hosts.files("w2"), hosts.pid("w2", "containerd")) == untouched
    inventory.set_host_vars("w1", containerd_extra_runtime_args=None)


def test_a_restart_that_a_killed_run_owed_is_made_by_the_next():
    password = "%25 \"$x' \\ü"
    url = gateway.PROXY_URL.replace("s3cret", password)
    inventory.set_group_vars(http_proxy=url, https_proxy=url)
    Playbook("cluster", "--limit=w1").succeeds()
    assert hosts.environment("w1", "containerd")["https_proxy"].count("%C3%BC") == 1
    # All that a run writes before the restart.
    for path in ("/etc/containerd/proxy.env", "/etc/systemd/system/containerd.service.d/evenkeel.conf"):
        Host("w2").write(path, Host("w1").path(path).read_text())

    assert "Restarted containerd on w2." in Playbook("cluster", "--limit=w2").succeeds().summary

    assert hosts.environment("w2", "containerd")["https_proxy"] == hosts.environment("w1", "containerd")["https_proxy"]


def test_with_the_proxy_removed_nothing_is_left_of_it():
    inventory.set_group_vars(http_proxy=None, https_proxy=None)
    run = Playbook("cluster", "--diff").succeeds()
    assert "Restarted containerd on cp1, w1, w2." in run.summary
    assert not [secret for secret in hosts.PROXY_SECRETS if secret in run.output]
    for name in ("cp1", "w1", "w2"):
        assert not Host(name).path("/etc/containerd/proxy.env").exists()
        assert not [variable for variable in hosts.environment(name, "containerd") if "proxy" in variable.lower()]
    cluster.assert_pods_talk(OLD)
