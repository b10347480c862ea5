"""Normal forms, derived values and mistakes."""

from pathlib import Path

import pytest
from ansible.template import trust_as_template as template
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.overlaps import find_overlaps
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.reference import COMMAND, reference
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.resolve import TooLarge

PROXY = {"https_proxy": "http://proxy.test:3128"}


def workers(count, name="w{}"):
    return {"kube_node": [name.format(number) for number in range(count)]}


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("kube_version", "v1.33.2", "1.33.2"),
        ("no_proxy_exclude_workers", "false", False),
        ("no_proxy_exclude_workers", "", True),
        ("kube_proxy_strict_arp", " 'Yes' ", True),
        ("kube_apiserver_port", "8443", 8443),
        ("apiserver_wait_retries", 0, 0),
        ("apiserver_wait_delay", "0.5", 0.5),
        ("kube_network_plugin", "CNI", "none"),
        ("loadbalancer_apiserver", "https://LB.test:443/", {"address": "lb.test", "port": 443}),
        ("loadbalancer_apiserver", '{"address": "lb.test"}', {"address": "lb.test", "port": 6443}),
        ("supplementary_addresses_in_ssl_keys", "A.test, [2001:DB8::1]", ["a.test", "2001:db8::1"]),
        ("additional_no_proxy", "['a.test', 'b.test']", ["a.test", "b.test"]),
        ("kube_kubeadm_apiserver_extra_args", {"--v": 2, "profiling": False}, {"v": "2", "profiling": "false"}),
        ("http_proxy", "http://u:a%40b@proxy.test:3128", "http://u:a%40b@proxy.test:3128"),
        (
            "http_proxy",
            "HTTP://corp\\u:a@b/ 5%@[2001:db8::1]:3128/",
            "http://corp%5Cu:a%40b%2F%205%25@[2001:db8::1]:3128/",
        ),
        ("http_proxy", "proxy.test:3128", "http://proxy.test:3128"),
        ("node_labels", {"a.test/gpu": True, "rack": 7, "b": None}, {"a.test/gpu": "true", "rack": "7", "b": ""}),
        ("node_labels", "a=b, c=d", {"a": "b", "c": "d"}),
        (
            "node_taints",
            ["a=null:noschedule", "c=:NoExecute"],
            [{"key": "a", "value": "null", "effect": "NoSchedule"}, {"key": "c", "effect": "NoExecute"}],
        ),
        ("runc_binary_checksum", "sha256:" + "AB" * 32, "ab" * 32),
        ("github_url", "https://files.test/gh/", "https://files.test/gh"),
        ("containerd_extra_runtime_args", {"a": "true", "b": '"/x"', "c": "5"}, {"a": True, "b": "/x", "c": 5}),
        (
            "containerd_additional_runtimes",
            [{"name": "kata", "type": "io.containerd.kata.v2", "engine": ""}],
            [{"name": "kata", "type": "io.containerd.kata.v2", "options": {}}],
        ),
        (
            "containerd_registry_auth",
            [{"registry": "https://R.test:5000", "auth": "dTpwOnE="}],
            [{"registry": "r.test:5000", "username": "u", "password": "p:q"}],
        ),
        (
            "containerd_registries_mirrors",
            [{"prefix": "docker.io", "mirrors": [{"host": "m.test", "skip_verify": "yes", "ca": "/ca.pem"}]}],
            [
                {
                    "prefix": "docker.io",
                    "server": "https://registry-1.docker.io",
                    "mirrors": [
                        {
                            "host": "https://m.test",
                            "capabilities": ["pull", "resolve"],
                            "skip_verify": True,
                            "override_path": False,
                            "ca": ["/ca.pem"],
                            "client": [],
                            "header": {},
                        }
                    ],
                }
            ],
        ),
    ],
)
def test_normal_form(resolved, name, given, expected):
    result = resolved(**{name: given})
    assert result.mistakes == []
    assert (result.cluster | result.nodes["w1"])[name] == expected


@pytest.mark.parametrize(
    ("inventory", "expected"),
    [
        ({"kube_version": None}, "kube_version is unset"),
        ({"kube_version": 1.3}, "read as a number"),
        ({"kube_version": "1.34"}, "full version"),
        ({"kube_version": "1.32.2"}, "1.33 to 1.38"),
        ({"no_proxy_exclude_workers": "nope"}, "true or false"),
        ({"kube_apiserver_port": 7443}, "own load balancer listens there"),
        ({"kube_apiserver_port": True}, "whole number"),
        ({"kube_pods_subnet": "10.244.0.0"}, "ADDRESS/PREFIX"),
        ({"kube_pods_subnet": "10.244.1.0/16"}, "did you mean 10.244.0.0/16"),
        ({"kube_pods_subnet": "10.244.0.0/23"}, "room for 2 of the 3 nodes; use a /22"),
        ({"ipv6_stack": True, "kube_pods_subnet_ipv6": "fd00::/56"}, "at most a /104"),
        ({"kube_service_addresses": "10.96.0.0/29"}, "larger range"),
        ({"loadbalancer_apiserver": {"address": "192.0.2.300"}}, "`address`"),
        ({"loadbalancer_apiserver": {"port": 443}}, "has no address"),
        ({"loadbalancer_apiserver": {"address": "lb.test", "prot": 443}}, "`prot`"),
        ({"https_proxy": "http://proxy.test:3128\nX=1"}, "line break"),
        ({"https_proxy": "socks5://proxy.test:1080"}, "http:// or https://"),
        ({"https_proxy": "http://proxy.test:99999"}, "host or port"),
        ({"https_proxy": "http://"}, "host or port"),
        ({"no_proxy": "a.test  # the office"}, "line of its own"),
        ({"no_proxy": "a.test,*corp.test"}, "Entry 2"),
        ({"node_labels": {"version": 1.10}}, "put it in quotes"),
        ({"node_labels": {"site": "New York"}}, "'site'"),
        ({"node_taints": ["a=b"]}, "KEY=VALUE:EFFECT"),
        ({"etcd_election_timeout": 1000}, "5 times"),
        ({"containerd_default_runtime": "nvidia"}, "containerd_additional_runtimes"),
        ({"kube_network_plugin": "cilium"}, "custom_cni"),
        ({"kube_network_plugin": "custom_cni"}, "at least one file"),
        ({"kube_network_plugin": "custom_cni", "custom_cni_manifests": "absent.yml"}, "no such file"),
        ({"ip": template("{{ ansible_default_ipv4.address }}")}, "'ansible_default_ipv4' is undefined"),
        ({"hosts": {"w1": {"kube_version": "1.34.2"}}}, '"1.34.3" on cp1, w2; "1.34.2" on w1'),
        ({"hosts": {"w1": {"kube_proxy_mode": "ipvs"}}}, "kube_proxy_mode differs"),
        ({"hosts": {"w1": {"kube_override_hostname": "W2"}}}, 'name is "w2" on w1, w2'),
        ({"hosts": {"w1": {"ip": "192.0.2.1"}, "w2": {"ip": "192.0.2.1"}}}, 'ip is "192.0.2.1" on w1, w2'),
        ({"ansible_host": "192.0.2.1"}, "each machine once"),
        ({"hosts": {"w1": {"ip": "192.0.2.1", "access_ip": "192.0.2.2"}}}, 'access_ip is "192.0.2.2" on w1'),
        ({"groups": {"kube_node": ["w_1"]}}, "set kube_override_hostname, for example to w-1"),
        ({"groups": {"kube_control_plane": []}}, "has no hosts"),
        ({"groups": {"etcd": ["cp1", "e1"]}}, "etcd holds e1"),
        ({"kube_encrypt_secret_data": "true"}, "encryption of Secrets"),
        ({"tls_min_version": "VersionTLS12"}, "tls-min-version"),
        ({"authorization_modes": ["AlwaysAllow"]}, "authorization-mode"),
        ({"kube_proxy_remove": True}, "Services need kube-proxy with calico"),
        ({"containerd_version": "1.7.24"}, "needs 2.1.3 or later"),
        ({"container_manager": "crio"}, "runtime is containerd"),
        ({"kube_vip_enabled": True}, "loadbalancer_apiserver"),
        ({"ipv4_stack": False}, "Keep IPv4"),
        ({"calico_ipip_mode": "Always"}, "IP-in-IP"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_mistake_gives_one_message(resolved, inventory, expected):
    [mistake] = resolved(**inventory).mistakes
    assert expected in mistake


@pytest.mark.parametrize(
    "inventory",
    [
        {"kubernetes_audit": "false", "kubeadm_patches": [], "authorization_modes": ["RBAC", "Node"]},
        {"container_manager": "containerd", "etcd_deployment_type": "host", "groups": {"etcd": ["cp1"]}},
        {"kube_apiserver_ip": "x", "kubeadm_patches_dir": "x", "crio_download_url": "x"},
        {"kube_network_plugin": "flannel", "calico_ipip_mode": "Always"},
        {"hosts": {"w1": {"ip": "192.0.2.1", "access_ip": "192.0.2.1", "kube_version": "v1.34.3"}}},
        {"groups": {"kube_node": ["w_1"]}, "hosts": {"w_1": {"kube_override_hostname": "w1"}}},
    ],
)
def test_harmless_settings_pass(resolved, inventory):
    result = resolved(**inventory)
    assert result.mistakes + result.warnings == []


@pytest.mark.parametrize(
    ("inventory", "expected"),
    [
        ({"groups": {"kube_control_plane": ["cp1", "cp2"]}}, "even number"),
        ({"groups": {"kube_nodes": ["w3"]}}, "Did you mean kube_node?"),
        ({"HTTPS_PROXY": "x"}, "Did you mean https_proxy?"),
        ({"kube_verison": "x"}, "Did you mean kube_version?"),
        ({"http_proxy": "http://proxy.test:3128"}, "set https_proxy too"),
    ],
)
def test_warning(resolved, inventory, expected):
    result = resolved(**inventory)
    [warning] = result.warnings
    assert expected in warning
    assert result.mistakes == []


def test_node_names(resolved):
    result = resolved({"w2": {"kube_override_hostname": "Two"}}, {"kube_node": ["Node-A1", "w1.lab.test", "w2", "cp1"]})
    names = {host: node["name"] for host, node in result.nodes.items()}
    assert names == {"Node-A1": "node-a1", "cp1": "cp1", "w1.lab.test": "w1.lab.test", "w2": "two"}
    assert (result.nodes["cp1"]["control_plane"], result.nodes["cp1"]["worker"]) == (True, True)


def test_derived_values(resolved):
    cluster = resolved(
        cluster_name="prod.test",
        enable_dual_stack_networks="true",
        kube_image_repo="r.test/k8s",
        apiserver_wait_retries="2",
    ).cluster
    assert (cluster["endpoint"], cluster["local_load_balancer"]) == ("127.0.0.1:7443", True)
    assert (cluster["dns_domain"], cluster["dns_service_ip"]) == ("prod.test", "10.96.0.10")
    assert cluster["pod_ranges"] == ["10.244.0.0/16", "fd85:ee78:d8a6:8607::1:0/112"]
    assert cluster["pause_image"] == "r.test/k8s/pause:3.10.1"
    assert [
        cluster[f"apiserver_wait_{name}"] for name in ("timeout", "retries", "delay", "request_timeout", "successes")
    ] == [600, 2, 1, 5, 3]


def test_ipv6_is_bracketed_only_in_the_endpoint(resolved):
    cluster = resolved(loadbalancer_apiserver="2001:db8::f1").cluster
    assert cluster["endpoint"] == "[2001:db8::f1]:6443"
    assert "2001:db8::f1" in cluster["no_proxy"].split(",")


def test_a_shared_template_is_evaluated_for_each_host(resolved):
    result = resolved(
        {"w1": {"rack": "one"}, "w2": {"rack": "two"}},
        rack="none",
        place=template("rack-{{ rack }}"),
        node_labels={"place": template("{{ place }}")},
        cni_download_url=template("{{ github_url }}/{{ cni_version }}/{{ image_arch }}"),
        never_read=template("{{ 1 / 0 }}"),
    )
    assert [node["node_labels"]["place"] for node in result.nodes.values()] == ["rack-none", "rack-one", "rack-two"]
    assert result.nodes["w1"]["cni_download_url"] == "https://github.com/1.9.1/{arch}"
    assert result.unused == ["never_read"]


def test_overlaps_name_both_values_and_are_kept_apart(resolved):
    result = resolved(
        {"w1": {"ansible_host": "192.168.1.5"}}, kube_pods_subnet="192.168.0.0/16", loadbalancer_apiserver="10.96.0.9"
    )
    pods, services = result.overlaps
    assert "192.168.0.0/16 overlaps the address of w1 (192.168.1.5)" in pods
    assert "10.96.0.0/16 overlaps the address of loadbalancer_apiserver (10.96.0.9)" in services
    assert result.mistakes == []


def test_overlaps_with_discovered_addresses(resolved):
    [overlap] = find_overlaps(resolved().cluster, {"w1": ["10.244.3.4", None], "w2": ["192.0.2.1", "::ffff:af4:1"]})
    assert "address of w1 (10.244.3.4)." in overlap


def test_manifests_are_found_from_the_inventory_first(resolved, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    for name in ("site/a.yml", "a.yml", "b.yml"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    cluster = resolved(
        kube_network_plugin="custom_cni", custom_cni_manifests="a.yml,b.yml", inventory_dir=str(tmp_path / "site")
    ).cluster
    assert cluster["custom_cni_manifests"] == [str(tmp_path / "site/a.yml"), str(tmp_path / "b.yml")]


@pytest.mark.parametrize(
    ("source", "given", "expected", "warnings"),
    [
        ("/site/hosts.ini", None, "/site/artifacts", 0),
        ("/site", None, "/site/.artifacts", 0),
        ("/site", "../out", "/out", 0),
        ("/site", "out", "/site/out", 1),
    ],
)
def test_artifacts_stay_out_of_the_inventory(resolved, source, given, expected, warnings):
    result = resolved(inventory_dir="/site", ansible_inventory_sources=[source], artifacts_dir=given)
    assert (result.cluster["artifacts_dir"], len(result.warnings)) == (expected, warnings)


def test_the_node_limit(resolved):
    assert resolved(groups=workers(4999), kube_pods_subnet="10.128.0.0/11").mistakes == []
    with pytest.raises(TooLarge, match="5001 nodes"):
        resolved(groups=workers(5000))


def test_the_no_proxy_limit(resolved):
    inventory = {"groups": workers(2200, "w{:060}"), "kube_pods_subnet": "10.128.0.0/11", **PROXY}
    assert resolved(**inventory).mistakes == []
    [mistake] = resolved(**inventory, no_proxy_exclude_workers=False).mistakes
    assert "at most 131062" in mistake


def test_the_reference_is_current():
    assert (Path(__file__).parents[3] / "docs/variables.md").read_text() == reference(), f"Run: {COMMAND}"
