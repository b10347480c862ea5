import json
import tomllib

import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils._files import redact
from ansible_collections.evenkeel.k8s.plugins.module_utils._nodes import STARTUP_TAINT
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.versions import DEFAULT_VERSIONS
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.kubeadm import CONTROL_PLANE_TAINT
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.summary import summarise
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.systems import system_of
from observations import VERSIONS, Site

PROXY = "http://u:a%40b@proxy.test:3128"
GPU = {"key": "gpu", "value": "yes", "effect": "NoSchedule"}


def test_our_defaults_move_no_old_node_and_the_inventory_can():
    views = Site(w2={"containerd_version": "2.1.5"}).build().add("w3").views()
    assert views["w1"]["versions"] == VERSIONS
    assert views["w2"]["versions"] == VERSIONS | {"containerd": "2.1.5"}
    assert views["w3"]["versions"]["containerd"] == DEFAULT_VERSIONS["containerd"] != VERSIONS["containerd"]


@pytest.mark.parametrize(
    ("machine", "arch", "static"),
    [({}, "amd64", ""), ({"architecture": "aarch64", "glibc": "2.34"}, "arm64", "static-")],
)
def test_release_urls(machine, arch, static):
    mirrors = {"dl_k8s_io_url": "https://k8s.test/", "github_url": "https://git.test"}
    site = Site("cp1", containerd_version="2.1.5", runc_version="1.3.0", cni_version="1.7.1", **mirrors)
    site.seen["cp1"]["machine"] |= machine
    urls = {each["name"]: (each["url"], each["checksum_url"]) for each in site.views()["cp1"]["releases"]}
    kubelet = f"https://k8s.test/release/v1.34.3/bin/linux/{arch}/kubelet"
    containerd = (
        f"https://git.test/containerd/containerd/releases/download/v2.1.5/containerd-{static}2.1.5-linux-{arch}.tar.gz"
    )
    runc = "https://git.test/opencontainers/runc/releases/download/v1.3.0/runc"
    assert urls["kubelet"] == (kubelet, f"{kubelet}.sha256")
    assert urls["containerd"] == (containerd, f"{containerd}.sha256sum")
    assert urls["runc"] == (f"{runc}.{arch}", f"{runc}.sha256sum")
    assert urls["cni"][0].endswith(f"/v1.7.1/cni-plugins-linux-{arch}-v1.7.1.tgz")


@pytest.mark.parametrize(
    ("name", "like", "version", "manager"),
    [
        ("ubuntu", ["debian"], "22.04", "apt"),
        ("ubuntu", ["debian"], "20.04", None),
        ("debian", [], "", None),
        ("rocky", ["rhel", "fedora"], "10.1", "dnf"),
        ("ol", ["fedora"], "9.5", "dnf"),
        ("rhel", ["fedora"], "8.10", None),
        ("fedora", [], "42", None),
    ],
)
def test_supported_systems(name, like, version, manager):
    system = system_of({"id": name, "like": like, "version": version})
    assert (system and system.package_manager) == manager


def test_kubeadm_gets_the_nodes_own_name_and_addresses():
    site = Site("cp1 cp2 Node-A1", ipv6_stack=True, cp2={"ip": "198.51.100.2", "kube_override_hostname": "second"})
    for number, seen in enumerate(site.seen.values(), 1):
        seen["machine"]["default_ip6"] = f"2001:db8::{number}"
        seen["machine"]["addresses"] += [f"2001:db8::{number}", f"198.51.100.{number}"]
    views = site.views()
    (join,) = views["cp2"]["join_config"]
    flags = {flag["name"]: flag["value"] for flag in join["nodeRegistration"]["kubeletExtraArgs"]}
    assert flags == {"node-ip": "198.51.100.2,2001:db8::2", "hostname-override": "second"}
    assert join["controlPlane"]["localAPIEndpoint"]["advertiseAddress"] == "198.51.100.2"
    assert views["Node-A1"]["name"] == views["Node-A1"]["join_config"][0]["nodeRegistration"]["name"] == "node-a1"


@pytest.mark.parametrize(("plugin", "at_first"), [("calico", [STARTUP_TAINT]), ("none", [GPU])])
def test_the_users_taints_come_after_the_proof(plugin, at_first):
    views = Site("cp1 w1", kube_network_plugin=plugin, node_taints=["gpu=yes:NoSchedule"]).views().values()
    assert [view["join_config"][0]["nodeRegistration"]["taints"] for view in views] == [[CONTROL_PLANE_TAINT], at_first]
    assert [view["settings"]["taints"] for view in views] == [[CONTROL_PLANE_TAINT, GPU], [GPU]]


def test_the_proxy_reaches_containerd_downloads_and_packages_only():
    view = Site("cp1", https_proxy=PROXY).views()["cp1"]
    assert {name for name, part in view.items() if "proxy.test" in json.dumps(part)} == {
        "containerd",
        "proxy",
        "system",
    }
    assert f'HTTPS_PROXY="{PROXY}"\n' in view["containerd"]["environment"]
    assert (
        Site("cp1", https_proxy=PROXY, skip_http_proxy_on_os_packages=True).views()["cp1"]["system"]["packages"][
            "proxy"
        ]
        == {}
    )


def test_with_no_proxy_nothing_is_written_for_one():
    view = Site("cp1", additional_no_proxy="corp.test").views()["cp1"]
    assert (view["containerd"]["environment"], view["proxy"]) == ("", {})
    assert tomllib.loads(view["containerd"]["config"])["imports"] == ["/etc/containerd/conf.d/*.toml"]


def test_only_a_new_control_plane_changes_the_balancer_or_moves_dns():
    site = Site().build().unplug("cp3").add("w3")
    view = site.cluster_view()
    assert view["apiservers"] == {f"cp{number}": f"192.0.2.{number}:6443" for number in (1, 2, 3)}
    assert not view["spreads_dns"]
    view = Site("cp1").build().add("cp2").cluster_view()
    assert (list(view["apiservers"]), view["spreads_dns"]) == (["cp1", "cp2"], True)


def test_etcds_ports_are_tried_both_ways_before_a_member_is_added():
    checks = Site("cp1").build().add("cp2").views()["cp2"]["port_checks"]
    ports = {check["source"]: check["targets"] for check in checks}
    assert ("192.0.2.2", 2380) in [(each["address"], each["port"]) for each in ports["cp1"]]
    assert ("192.0.2.1", 2380) in [(each["address"], each["port"]) for each in ports["cp2"]]


def summary(newcomers=(), failures=None, check_mode=False, **journals):
    journals = {label: [entry.split() for entry in entries] for label, entries in journals.items()}
    text = summarise(
        "cluster",
        {"newcomers": list(newcomers), "intent": [], "outcome": []},
        journals,
        failures or {},
        check_mode=check_mode,
    )
    return [line.strip() for line in text.splitlines()[1:]]


def test_the_summary_of_a_run_with_nothing_to_do():
    assert summary(w1=[]) == ["No nodes to add.", "No restarts."]


def test_a_new_nodes_services_are_no_restarts():
    assert summary(["w2"], w2=["restart containerd", "admitted w2"]) == ["Joined: w2.", "No restarts."]


def test_a_pending_restart_says_how_to_have_it():
    _, changed, restarts, pending = summary(w1=["pending containerd", "file proxy.env"])
    assert (changed, restarts) == ("Changed settings on: w1.", "No restarts.")
    assert "containerd on w1" in pending
    assert pending.endswith("-e containerd_restart_pending=true")


def test_check_mode_predicts():
    lines = summary(["w2"], check_mode=True, w1=["deferred kubelet", "restart kubelet"], w2=[])
    assert lines == ["Would join: w2.", "Would restart kubelet on w1."]


def test_a_run_that_stops_says_what_is_left():
    owed = ["deferred containerd"]
    assert summary(["w3"], {"w1": "it broke"}, w1=[*owed, "turn us"], w2=owed, w3=[]) == [
        "Not finished, because the run stopped: w3.",
        "Still to restart: containerd on w1, w2.",
        "Failed on w1: it broke",
    ]


def test_a_long_list_is_cut():
    workers = {f"w{number:03}": [] for number in range(100)}
    assert summary(workers, check_mode=True, **workers)[0].endswith("w019 and 80 more.")


@pytest.mark.parametrize("header", ["Authorization", "X-Api-Key"])
def test_the_diff_of_a_mirror_hides_its_former_credentials(header):
    mirror = {"host": "https://mirror.test", "header": {header: ["Basic former-marker"]}}
    site = Site("cp1", containerd_registries_mirrors=[{"prefix": "images.test", "mirrors": [mirror]}])
    (file,) = site.views()["cp1"]["containerd"]["registries"]
    assert "former-marker" in file["content"]
    assert "former-marker" not in redact(file["content"])


def test_a_node_that_rejoins_with_its_labels_in_place_has_joined():
    site = Site().build()
    site.member("cp3")["learner"] = True
    assert "Joined: cp3." in summary(site.plan().newcomers, cp3=["kubeadm etcd-join", "admitted cp3"])


def test_a_new_runtime_waits_for_a_members_turn_to_restart():
    site = Site().build().add("w3")
    site.variables |= {label: {"containerd_version": "2.3.9"} for label in ("w1", "w3")}
    held = {label: view["held_releases"] for label, view in site.views().items()}
    assert (held["w1"], held["w2"], held["w3"]) == (["containerd"], [], [])


def test_rhel_gets_the_running_kernels_modules_where_it_lacks_them():
    site = Site("cp1")
    site.seen["cp1"]["machine"] |= {
        "os": {"id": "rocky", "like": ["rhel"], "version": "10.1"},
        "has_bridge_filter": False,
    }
    assert "kernel-modules-extra-6.12.0" in site.views()["cp1"]["system"]["packages"]["names"]


def test_router_advertisements_are_kept_before_forwarding_is_turned_on():
    site = Site("cp1", ipv6_stack=True)
    site.seen["cp1"]["machine"] |= {"default_ip6": "2001:db8::1", "kernel_takes_advertisements": ["eth0.7"]}
    site.seen["cp1"]["machine"]["addresses"].append("2001:db8::1")
    names = list(site.views()["cp1"]["system"]["sysctls"])
    assert names.index("net/ipv6/conf/eth0.7/accept_ra") < names.index("net/ipv6/conf/all/forwarding")
