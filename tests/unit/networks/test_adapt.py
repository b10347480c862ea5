import json
from copy import deepcopy

import pytest
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.networks.manifest import adapt, images, manifest_url
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.survey import RefusedError


def pod(resource):
    return resource["spec"]["template"]["spec"]


def environment(container):
    variables = {each["name"]: each.get("value", each.get("valueFrom")) for each in container.get("env", ())}
    assert len(variables) == len(container.get("env", ())), "server-side apply refuses a repeated name"
    return variables


@pytest.fixture
def calico(makers, cluster):
    def adapted(**variables):
        config, agent, *_ = adapt("calico", makers["calico"], cluster(**variables))
        return config["data"], environment(pod(agent)["containers"][0])

    return adapted


def test_calico_gets_our_range_and_the_nodes_address(calico):
    _, variables = calico(kube_pods_subnet="172.20.0.0/14")
    assert variables["CALICO_IPV4POOL_CIDR"] == "172.20.0.0/14"
    assert variables["IP_AUTODETECTION_METHOD"] == "kubernetes-internal-ip"
    assert (variables["CALICO_IPV4POOL_VXLAN"], variables["KEPT"]) == ("Always", "1")
    assert "IP6" not in variables


@pytest.mark.parametrize(("prefix", "block"), [(24, "26"), (28, "28")])
def test_calicos_blocks_fit_in_a_nodes_share(calico, prefix, block):
    _, variables = calico(kube_network_node_prefix=prefix, kubelet_max_pods=10)
    assert variables["CALICO_IPV4POOL_BLOCK_SIZE"] == block


@pytest.mark.parametrize(("pods", "masqueraded"), [("fd00:1::/112", "true"), ("2001:db8::/112", "false")])
def test_calico_dual_stack(calico, pods, masqueraded):
    config, variables = calico(ipv6_stack=True, kube_pods_subnet_ipv6=pods)
    assert (variables["CALICO_IPV6POOL_CIDR"], variables["CALICO_IPV6POOL_NAT_OUTGOING"]) == (pods, masqueraded)
    assert (variables["FELIX_IPV6SUPPORT"], variables["IP6"]) == ("true", "autodetect")
    installed = json.loads(config["cni_network_config"].replace("__CNI_MTU__", "1430"))
    assert installed["plugins"] == [
        {"type": "portmap"},
        {"mtu": 1430, "ipam": {"type": "calico-ipam", "assign_ipv4": "true", "assign_ipv6": "true"}},
    ]


@pytest.mark.parametrize(("mtu", "expected"), [(None, "0"), (8950, "8950")])
def test_calicos_mtu_is_also_in_the_pod_so_that_a_change_replaces_it(calico, mtu, expected):
    config, variables = calico(calico_mtu=mtu)
    assert config["veth_mtu"] == variables["FELIX_VXLANMTUV6"] == expected


@pytest.mark.parametrize(("mode", "expected"), [("nftables", "Enabled"), ("iptables", None), ("ipvs", None)])
def test_calico_follows_kube_proxy(calico, mode, expected):
    assert calico(kube_proxy_mode=mode)[1].get("FELIX_NFTABLESMODE") == expected


@pytest.mark.parametrize(
    ("variables", "ipv6"),
    [
        ({}, {}),
        (
            {"ipv6_stack": True, "kube_pods_subnet_ipv6": "fd00:1::/112"},
            {"EnableIPv6": True, "IPv6Network": "fd00:1::/112"},
        ),
    ],
)
def test_flannel_gets_our_ranges(makers, cluster, variables, ipv6):
    config, _ = adapt("flannel", makers["flannel"], cluster(kube_pods_subnet="172.20.0.0/16", **variables))
    expected = {"Network": "172.20.0.0/16", "Backend": {"Type": "vxlan"}} | ipv6
    assert json.loads(config["data"]["net-conf.json"]) == expected


def test_flannel_runs_on_every_node_at_its_address(makers, cluster):
    agent = pod(adapt("flannel", makers["flannel"], cluster())[1])
    assert agent["containers"][0]["args"] == ["--kube-subnet-mgr", "--iface=$(NODE_IP)"]
    assert environment(agent["containers"][0])["NODE_IP"] == {"fieldRef": {"fieldPath": "status.hostIP"}}
    assert agent["tolerations"] == [{"operator": "Exists"}]


@pytest.mark.parametrize("plugin", ["calico", "flannel"])
@pytest.mark.parametrize(("balancer", "endpoint"), [(None, "127.0.0.1:7443"), ("api.test:8443", "api.test:8443")])
def test_agents_use_the_endpoint(makers, cluster, plugin, balancer, endpoint):
    agent = pod(adapt(plugin, makers[plugin], cluster(loadbalancer_apiserver=balancer))[1])
    for container in (*agent.get("initContainers", ()), *agent["containers"]):
        assert "{KUBERNETES_SERVICE_HOST}:{KUBERNETES_SERVICE_PORT}".format(**environment(container)) == endpoint


def test_a_pod_with_its_own_loopback_keeps_the_service(makers, cluster):
    assert environment(pod(adapt("calico", makers["calico"], cluster())[2])["containers"][0]) == {}


def test_status_is_dropped_and_the_input_is_untouched(makers, cluster):
    before = deepcopy(makers["calico"])
    assert "status" not in adapt("calico", makers["calico"], cluster())[3]
    assert makers["calico"] == before


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ("quay.io/calico/node:v1", "r.test/quay/calico/node:v1"),
        ("ghcr.io/a/b@sha256:00", "r.test/github/a/b@sha256:00"),
        ("registry.k8s.io/pause:3", "r.test/kube/pause:3"),
        ("docker.io/calico/node:v1", "r.test/docker/calico/node:v1"),
        ("calico/node:v1", "r.test/docker/calico/node:v1"),
        ("busybox:1.2", "r.test/docker/library/busybox:1.2"),
        ("quay.io.test/a:1", "quay.io.test/a:1"),
        ("localhost/a:1", "localhost/a:1"),
    ],
)
def test_images_move_to_the_inventorys_repositories(makers, cluster, image, expected):
    repositories = {f"{name}_image_repo": f"r.test/{name}" for name in ("quay", "github", "kube", "docker")}
    pod(makers["calico"][1])["initContainers"][0]["image"] = image
    assert images(adapt("calico", makers["calico"], cluster(**repositories)))[0] == expected


def test_images_are_found_in_any_workload_once(makers):
    spec = {"containers": [{"image": "job"}, {"image": "ghcr.io/flannel:v1"}]}
    others = [
        {"kind": "CronJob", "spec": {"jobTemplate": {"spec": {"template": {"spec": spec}}}}},
        {"kind": "Pod", "spec": {"containers": [{"image": "bare"}]}},
        {"kind": "Custom", "spec": {"template": "text"}},
    ]
    assert images(makers["flannel"] + others) == ["ghcr.io/flannel:v1", "job", "bare"]


@pytest.mark.parametrize(
    ("plugin", "old", "new", "lacks"),
    [
        ("calico", "calico-config", "other", "the ConfigMap calico-config"),
        ("calico", "DaemonSet", "Deployment", "the DaemonSet calico-node"),
        ("calico", '"calico-node", "image"', '"other", "image"', "the container calico-node"),
        ("calico", "vxlan", "bird", "the vxlan backend"),
        ("calico", "veth_mtu", "other", "veth_mtu in the ConfigMap calico-config"),
        ("calico", "calico-ipam", "host-local", "calico-ipam in cni_network_config"),
        ("calico", "__CNI_MTU__", "__OTHER__", "a JSON object in cni_network_config"),
        ("calico", "hostNetwork", "other", "hostNetwork"),
        ("flannel", "net-conf.json", "other", "net-conf.json in the ConfigMap kube-flannel-cfg"),
        ("flannel", "vxlan", "host-gw", "the vxlan backend"),
        ("flannel", "--kube-subnet-mgr", "--other", "the argument --kube-subnet-mgr"),
    ],
)
def test_a_manifest_that_lacks_a_part_is_refused(makers, cluster, plugin, old, new, lacks):
    objects = json.loads(json.dumps(makers[plugin]).replace(old, new))
    with pytest.raises(RefusedError, match=f"lacks {lacks}.*Check {plugin}_version"):
        adapt(plugin, objects, cluster(ipv6_stack=True))


@pytest.mark.parametrize(
    ("plugin", "path"),
    [
        ("calico", "projectcalico/calico/raw/v1.2.3/manifests/calico-vxlan.yaml"),
        ("flannel", "flannel-io/flannel/releases/download/v1.2.3/kube-flannel.yml"),
    ],
)
def test_manifest_url(plugin, path):
    assert manifest_url(plugin, "1.2.3", "https://files.test/github/") == f"https://files.test/github/{path}"
