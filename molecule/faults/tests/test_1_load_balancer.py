"""One control plane and one worker, from blank hosts to a cluster through a bad load balancer."""

import re
import time

import pytest

import checks
import lab
from checks import cluster, hosts
from lab import Host, Playbook, faults, gateway, inventory

NAMES = ["cp1", "w1"]
SECRET_SHAPES = r"\b[a-z0-9]{6}\.[a-z0-9]{16}\b|PRIVATE KEY|LS0tLS1CRUdJTiBSU0EgUFJJVkFURS"


@pytest.fixture(scope="module", autouse=True)
def _blank_hosts(new_lab):
    new_lab(1, 1)
    for name in NAMES:
        # What a host's profile exports must not reach kubeadm.
        Host(name).shell("echo 'HTTPS_PROXY=http://127.0.0.1:9\nOther_Proxy=http://127.0.0.1:9' >> /etc/environment")


def all_files():
    return {name: hosts.files(name) for name in NAMES}


def assert_no_secret(text):
    assert not [secret for secret in hosts.PROXY_SECRETS if secret in text]
    assert not re.findall(SECRET_SHAPES, text)


def test_check_mode_plans_the_install_and_scale_refuses():
    before = all_files()
    checked = Playbook("cluster", "--check", "--diff").succeeds()
    assert "Would join: cp1, w1." in checked.summary
    assert "+++ after: /etc/containerd/proxy.env" in checked.output
    assert_no_secret(checked.output)
    assert "Run the `cluster` playbook" in Playbook("scale").fails().output
    assert all_files() == before


def test_preflight_reports_everything_at_once():
    lab.add("w2")
    Host("w2").write("/etc/kubernetes/kubelet.conf", "someone else's")
    Host("cp1").shell("systemd-run --unit=squatter python3 -m http.server 2379")
    lab.wait_until(lambda: ":2379" in Host("cp1").shell("ss -ltn"), "the port to be taken")
    inventory.set_host_vars("w1", ip=Host("w9").address)
    before = all_files()

    output = Playbook("cluster").fails().output

    assert "cp1: Port 2379 is in use" in output
    assert f"w1: {Host('w9').address} is none of its addresses" in output
    assert "w2: It holds Kubernetes state that evenkeel.k8s did not create" in output
    assert all_files() == before
    Host("cp1").shell("systemctl stop squatter")
    inventory.set_host_vars("w1", ip=None)
    inventory.remove("w2")
    Host("w2").discard()


def test_a_blocked_port_is_named_before_any_change():
    rule = "INPUT -p tcp --dport 10250 -j DROP"
    Host("w1").shell(f"iptables -A {rule}")
    before = all_files()
    assert f"10250/tcp on w1 ({Host('w1').address}), for the kubelet" in Playbook("cluster").fails().summary
    assert all_files() == before
    Host("w1").shell(f"iptables -D {rule}")


def test_a_truncated_download_installs_nothing():
    served = gateway.served_file(f"https://dl.k8s.io/release/v{lab.DEFAULT_KUBE_VERSION}/bin/linux/amd64/kubelet")
    whole = served.read_bytes()
    served.write_bytes(whole[:1000])
    assert "kubelet is truncated or wrong" in Playbook("cluster").fails().summary
    assert not Host("cp1").shell("find /usr/local/bin /opt/cni/bin -type f")
    served.write_bytes(whole)


def test_with_few_retries_a_hung_load_balancer_is_a_quick_failure_that_names_the_layer():
    Host("w1").shell("dpkg --purge iptables")
    faults.hang_load_balancer()

    run = Playbook("cluster", "-vvv", "--diff", apiserver_wait_retries=1).fails()

    assert 'Failed on cp1: at "Wait for the endpoint"' in run.summary
    assert re.search(r"The local apiserver is ready, but the endpoint is not: .*\(layer: timeout\)", run.summary)
    assert_no_secret(run.output)
    assert Host("w1").path("/usr/sbin/iptables").is_symlink()
    assert any("apt.lab.test" in row.target for row in gateway.proxy_log())


def misbehave(run, hung_seconds):
    """Ends while the load balancer still flaps, with enough time up for a wait to pass and kubeadm to be cut off."""
    time.sleep(hung_seconds)
    faults.refuse_load_balancer()
    time.sleep(5)
    assert run.is_running
    faults.flap_load_balancer(up=1, down=2)


def test_default_settings_outlast_a_load_balancer_that_hangs_refuses_and_flaps():
    run = Playbook("cluster", "-vvv", "--diff").until("Wait for the endpoint")
    misbehave(run, 90)
    run.until("PLAY [Install the pod network]")
    run.until("Make a token")
    faults.hang_load_balancer()
    misbehave(run, 90 if checks.IS_LONG else 15)
    time.sleep(10)
    faults.heal_load_balancer()
    run.succeeds()

    assert re.search(r"cp1: still waiting for https://\S+ after \d+ s: .*\(layer: timeout\)", run.output)
    assert "w1: still waiting for kubeadm join" in run.output
    cluster.assert_whole()
    assert not cluster.join_secrets()
    assert_no_secret(run.output)
    assert "_proxy" not in str([pod["spec"] for pod in cluster.pods("-n", "kube-system")]).lower()
    for name in NAMES:
        hosts.assert_keeps_secret(name, hosts.PROXY_SECRETS)
        assert not re.findall(SECRET_SHAPES, Host(name).shell("journalctl"))
