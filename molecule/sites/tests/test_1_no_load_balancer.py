"""No load balancer, dual stack, nftables, a second interface and a registry with a password, all in one cluster."""

import json
import tomllib

import pytest

import lab
from checks import cluster, hosts
from lab import Host, Playbook, faults, gateway, inventory

CONTROL_PLANES = ["cp1", "cp2", "cp3"]
PRIVATE_BUSYBOX = f"{gateway.PRIVATE_REGISTRY}/lab/busybox:1"
COMPANY_CA = "/etc/company-ca.crt"
KUBECONFIG = inventory.PATH / ".artifacts/admin.conf"


def enrol(name):
    """The cluster runs on the second interface, and the host's own trust store does not know the company's CA."""
    host = Host(name)
    inventory.set_host_vars(name, ip=host.second_address)
    host.shell(f"mv /usr/local/share/ca-certificates/lab.crt {COMPANY_CA}")
    bundle = host.path("/etc/ssl/certs/ca-certificates.crt")
    bundle.write_text(bundle.read_text().replace(host.path(COMPANY_CA).read_text(), ""))


@pytest.fixture(scope="module", autouse=True)
def _one_control_plane_and_a_worker(new_lab):
    new_lab(1, 1)
    faults.refuse_load_balancer()
    enrol("cp1")
    enrol("w1")
    inventory.add("cp1", "kube_node")
    inventory.set_group_vars(
        loadbalancer_apiserver=None,
        ipv6_stack=True,
        kube_proxy_mode="nftables",
        kubeconfig_localhost=True,
        https_proxy_cert_file=COMPANY_CA,
        kube_image_repo=gateway.PRIVATE_REGISTRY,
        containerd_registry_auth=[
            {
                "registry": gateway.PRIVATE_REGISTRY,
                "username": gateway.REGISTRY_USER,
                "password": gateway.REGISTRY_PASSWORD,
            }
        ],
    )
    run = Playbook("cluster", "-vvv", "--diff").succeeds()
    assert gateway.REGISTRY_PASSWORD not in run.output


def test_the_cluster_uses_the_stated_addresses_and_the_private_registry():
    cluster.assert_whole()
    for name, node in cluster.nodes().items():
        addresses = [each["address"] for each in node["status"]["addresses"] if each["type"] == "InternalIP"]
        assert addresses == [Host(name).second_address, Host(name).ipv6_address]
        hosts.assert_keeps_secret(name, [gateway.REGISTRY_PASSWORD])
        assert Host(name).exec("systemctl", "is-active", "haproxy", check=False).stdout == "inactive\n"
    assert not cluster.taints("cp1")
    assert cluster.dns_nodes() == {"cp1", "w1"}
    assert cluster.pods("-n", "kube-system", "-l", "component=etcd")[0]["spec"]["containers"][0]["image"].startswith(
        gateway.PRIVATE_REGISTRY
    )


def test_pods_talk_in_both_families():
    cluster.run_web_pods(["cp1", "w1"], ipFamilyPolicy="RequireDualStack")
    for source, target in (("cp1", "w1"), ("w1", "cp1")):
        ipv4, ipv6 = cluster.get("service", f"web-{target}")["spec"]["clusterIPs"]
        assert cluster.fetch(source, ipv4) == cluster.fetch(source, f"[{ipv6}]") == target


def test_a_mirror_and_another_tools_drop_in_restart_nothing():
    drop_in = "/etc/containerd/conf.d/99-gpu.toml"
    table = 'plugins."io.containerd.cri.v1.runtime".containerd.runtimes.theirs'
    text = f'version = 3\n[{table}]\nruntime_type = "io.containerd.runc.v2"\n'
    Host("w1").write(drop_in, text)
    mirror = {"prefix": "mirrored.lab.test", "mirrors": [{"host": "https://registry.k8s.io"}]}
    inventory.set_group_vars(containerd_registries_mirrors=[mirror])
    before = hosts.processes(["cp1", "w1"])

    assert "No restarts." in Playbook("cluster").succeeds().summary

    assert hosts.processes(["cp1", "w1"]) == before
    assert Host("w1").path(drop_in).read_text() == text
    cluster.apply(cluster.web_pod("mirrored", nodeName="w1", image="mirrored.lab.test/lab/busybox:1"))
    lab.kubectl("wait", "--for=condition=Ready", "pod/mirrored")


def test_a_group_gets_its_own_runtime():
    inventory.add("w1", "gpu")
    runtime = {"name": "gpu", "type": "io.containerd.runc.v2", "options": {"BinaryName": "/usr/local/bin/gpu-runc"}}
    inventory.set_group_vars("gpu", containerd_additional_runtimes=[runtime], containerd_default_runtime="gpu")
    Host("w1").write("/usr/local/bin/gpu-runc", '#!/bin/sh\ntouch /run/gpu-used\nexec /usr/local/bin/runc "$@"\n')
    Host("w1").path("/usr/local/bin/gpu-runc").chmod(0o755)

    assert "Restarted containerd on w1." in Playbook("cluster").succeeds().summary

    loaded = tomllib.loads(Host("w1").shell("containerd config dump"))
    assert {"runc", "gpu", "theirs"} <= loaded["plugins"]["io.containerd.cri.v1.runtime"]["containerd"][
        "runtimes"
    ].keys()
    cluster.apply(cluster.web_pod("gpu", nodeName="w1", image=PRIVATE_BUSYBOX))
    lab.kubectl("wait", "--for=condition=Ready", "pod/gpu")
    Host("w1").exec("test", "-e", "/run/gpu-used")


@pytest.mark.long
def test_it_grows_to_three_control_planes_without_dropping_a_connection():
    for host in lab.add("cp2", "cp3"):
        enrol(host.name)
    before = hosts.processes(["w1"])
    watch = "https://127.0.0.1:7443/api/v1/services?watch=1"
    credentials = "--cacert /etc/kubernetes/pki/ca.crt --cert /var/lib/kubelet/pki/kubelet-client-current.pem"
    Host("w1").shell(f"systemd-run --unit=watch curl --fail --silent {credentials} {watch}")

    summary = Playbook("cluster").succeeds().summary

    assert "Reloaded evenkeel-haproxy on cp1, w1." in summary
    assert "No restarts." in summary
    assert hosts.processes(["w1"]) == before
    Host("w1").exec("systemctl", "is-active", "watch")
    cluster.assert_whole()
    for name in CONTROL_PLANES:
        assert "node/w1" in lab.cluster.kubectl_with(KUBECONFIG, f"--context={name}", "get", "nodes", "--output=name")


@pytest.mark.long
def test_nodes_stay_ready_and_a_worker_joins_with_the_first_control_plane_unplugged():
    def heartbeat():
        return cluster.get("lease", "-n", "kube-node-lease", "w1")["spec"]["renewTime"]

    before = hosts.files("w1"), hosts.pid("w1", "evenkeel-haproxy")
    Host("cp1").stop()
    enrol(lab.add("w2")[0].name)

    assert "Joined: w2." in Playbook("scale").succeeds().summary

    assert (hosts.files("w1"), hosts.pid("w1", "evenkeel-haproxy")) == before
    earlier = heartbeat()
    cluster.wait_for(lambda: heartbeat() != earlier, "w1 to renew its lease", timeout=30)
    assert all(cluster.is_ready(node) for name, node in cluster.nodes().items() if name != "cp1")
    assert "NodeNotReady" not in json.dumps(cluster.get("events", "--field-selector=involvedObject.name=w1"))
