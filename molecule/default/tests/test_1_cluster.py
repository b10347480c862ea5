"""The cluster that `cluster` has just built."""

import json

import pytest
import testinfra

import lab
from checks import cluster, hosts
from lab import Host, Playbook, gateway, inventory

NAMES = ["cp1", "cp2", "cp3", "w1", "w2"]


@pytest.fixture(params=NAMES)
def node(request):
    return testinfra.get_host(f"ssh://{Host(request.param).address}", ssh_config=str(lab.paths.SSH_CONFIG), sudo=True)


def test_done_means_ready_with_nothing_left_over():
    assert all(map(cluster.is_ready, cluster.nodes().values()))
    cluster.assert_whole()
    assert len(cluster.dns_nodes()) == 2
    assert not cluster.join_secrets()


def test_services_run_and_start_at_boot(node):
    for name in ("containerd", "kubelet"):
        assert node.service(name).is_running
        assert node.service(name).is_enabled
    assert node.file("/etc/containerd/proxy.env").mode == 0o600
    assert node.check_output("hostname").startswith("host-")


def test_a_pod_on_each_node_reaches_a_service_on_another():
    cluster.run_web_pods(NAMES)
    cluster.assert_pods_talk(NAMES)


def test_only_containerd_knows_the_proxy():
    assert "_proxy" not in json.dumps([pod["spec"] for pod in cluster.pods("-n", "kube-system")]).lower()
    for name in NAMES:
        assert hosts.environment(name, "containerd")["HTTPS_PROXY"] == gateway.PROXY_URL
        assert not [variable for variable in hosts.environment(name, "kubelet") if "proxy" in variable.lower()]
        hosts.assert_keeps_secret(name, hosts.PROXY_SECRETS)


def test_the_proxy_saw_downloads_and_pulls_and_no_cluster_traffic():
    outside = {"dl.k8s.io:443", "github.com:443", "registry.k8s.io:443"}
    expected = {(Host(name).address, target) for name in NAMES for target in outside}
    cluster.wait_for(lambda: {(row.client, row.target) for row in gateway.proxy_log()} >= expected, "tunnels to close")
    assert {row.target for row in gateway.proxy_log()} == outside


def test_the_kubeconfig_works_from_the_controller():
    Playbook("cluster", "--limit=w1", kubeconfig_localhost=True).succeeds()
    path = inventory.PATH / ".artifacts/admin.conf"
    assert path.stat().st_mode & 0o777 == 0o600
    assert gateway.LOAD_BALANCER_ADDRESS in path.read_text()
    assert "node/w2" in lab.cluster.kubectl_with(path, "get", "nodes", "--output=name")


def test_check_mode_predicts_the_repair_of_drift():
    Host("w1").shell(
        "echo 0 > /proc/sys/net/bridge/bridge-nf-call-iptables; echo '# edited' >> /etc/containerd/config.toml"
    )
    Host("w2").shell("rm /usr/local/bin/kubectl")
    inventory.set_host_vars("w2", node_labels={"node-role.kubernetes.io/worker": ""}, kubelet_max_pods=99)
    before = {name: hosts.files(name) for name in NAMES}, hosts.processes(NAMES)

    checked = Playbook("cluster", "--check", "--diff").succeeds()
    assert ({name: hosts.files(name) for name in NAMES}, hosts.processes(NAMES)) == before
    assert "-# edited" in checked.output
    assert "Would restart kubelet on w2." in checked.summary

    real = Playbook("cluster").succeeds()
    assert real.changed_hosts == checked.changed_hosts == {"w1", "w2"}
    assert real.summary == checked.summary.replace("Would restart", "Restarted").replace("Would change", "Changed")
    after = hosts.processes(NAMES)
    assert [key for key in after if after[key] != before[1][key]] == [("w2", "kubelet")]
    assert "node-role.kubernetes.io/worker" in cluster.nodes()["w2"]["metadata"]["labels"]
    cluster.wait_for(lambda: cluster.nodes()["w2"]["status"]["capacity"]["pods"] == "99", "the new pod limit")
