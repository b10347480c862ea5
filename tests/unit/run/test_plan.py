import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils._nodes import MANAGED
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.build import build
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.survey import to_revive
from observations import CONTROL_PLANES, Site


@pytest.fixture
def blank():
    return Site()


@pytest.fixture
def built():
    return Site().build()


def work(site, mode="cluster", **options):
    return {stage: " ".join(hosts) for stage, hosts in site.work(build, mode, **options).stages.items() if hosts}


def test_blank_hosts_become_one_cluster(blank):
    everyone = "cp1 cp2 cp3 w1 w2"
    looking = {"ports": everyone, "prepare": everyone, "images": "cp1 cp2 cp3"}
    on_the_founder = dict.fromkeys(("init", "network", "settle_cluster"), "cp1")
    joins = {"join": "cp2 cp3 w1 w2", "prove": everyone, "settle": "cp1 cp2 cp3"}
    assert work(blank) == looking | on_the_founder | joins
    assert work(blank, check_mode=True) == looking


def test_a_finished_cluster_has_no_joins(built):
    assert work(built).keys() == {"prepare", "static_pods", "network", "settle_cluster", "settle"}
    assert work(built, "scale") == {}


def test_only_old_nodes_whose_labels_differ_are_labelled(built):
    built.variables["w2"] = {"node_labels": {"zone": "a"}}
    metadata = {"resourceVersion": "", "annotations": {MANAGED: '{"labels": [], "taints": []}'}}
    built.live["settings"] = {name: {"metadata": metadata, "spec": {}} for name in ("cp1", "w1", "w2")}
    # cp1 lacks its taint, and nothing is known of cp2 and cp3.
    assert built.work(build, "cluster").stages["settle"] == ["cp1", "cp2", "cp3", "w2"]


def test_only_new_control_planes_pull_images_ahead():
    assert Site("cp1 w1").build().add("cp2", "w2").work(build, "cluster").stages["images"] == ["cp2"]


@pytest.mark.parametrize("limit", [None, ["cp1"]])
def test_no_init_while_a_control_plane_cannot_be_checked(blank, limit):
    assert "cp3: Cannot reach cp3" in blank.unplug("cp3").refusal(limit=limit)


def test_no_init_beside_old_workers(blank):
    assert "w2 belong to a cluster. Run the `restore`" in blank.claim("w2").refusal()


def test_no_init_when_a_cluster_answers_at_the_endpoint():
    site = Site(loadbalancer_apiserver="192.0.2.50:6443")
    site.seen["cp3"]["endpoint_answers"] = True
    assert "already answers at 192.0.2.50:6443" in site.refusal()


def test_init_stays_inside_the_limit(blank):
    assert work(blank, limit=["cp3", "w1"])["init"] == "cp3"
    assert "--limit holds no control plane" in blank.refusal(limit=["w1"])


def test_an_unfinished_init_resumes_on_its_own_host(blank):
    blank.claim("cp2", init="unfinished").unplug("cp3")
    assert (work(blank)["init"], work(blank)["join"]) == ("cp2", "cp1 w1 w2")
    assert "unfinished on cp2" in blank.refusal(limit=["cp1"])
    blank.variables["kube_version"] = "1.35.0"
    assert "began with kube_version 1.34.3" in blank.refusal()


def test_an_unfinished_init_whose_apiserver_answers_is_still_resumed():
    site = Site("cp1").build()
    site.seen["cp1"]["record"]["init"] = "unfinished"
    assert work(site)["init"] == "cp1"


@pytest.mark.parametrize("state", [{"ca_cert": ""}, {"etcd_data": False}])
def test_the_remains_of_one_control_plane_prevent_init(blank, state):
    blank.claim("cp3").seen["cp3"] |= state
    assert "The cluster exists, but no control plane is healthy" in blank.refusal()


@pytest.mark.parametrize("label", ["cp3", "w2"])
@pytest.mark.parametrize("site", ["blank", "built"])
def test_state_that_is_not_ours_stops_the_run(request, site, label):
    site = request.getfixturevalue(site).wipe(label)
    site.seen[label]["state"] = ["/var/lib/etcd/member"]
    assert f"{label}: It holds Kubernetes state that evenkeel.k8s did not create" in site.refusal()


@pytest.mark.parametrize(
    ("label", "identity", "message"),
    [
        ("w1", {"ca": "another CA"}, "w1: It belongs to another cluster"),
        ("cp3", {"ca": "another CA"}, "do not all hold the same CA"),
        ("w1", {"name": "old"}, "Its name is old, and the inventory says w1"),
        ("w1", {"api_url": "url"}, "Its role is control plane"),
    ],
)
def test_a_host_must_be_who_the_inventory_says(built, label, identity, message):
    assert message in built.claim(label, **identity).refusal()


def test_a_node_keeps_its_address(built):
    built.seen["w1"]["machine"]["default_ip"] = "192.0.2.200"
    assert built.plan().hosts["w1"].address == "192.0.2.101"
    built.variables["w1"] = {"ip": "192.0.2.200"}
    assert "Its address is 192.0.2.101" in built.refusal()


def test_a_split_etcd_is_refused(built):
    built.seen["cp3"]["cluster"] = built.live | {"members": [{"id": "alone"}]}
    assert "split into separate clusters" in built.refusal()


def test_a_wiped_first_control_plane_joins_again(built):
    plan = built.wipe("cp1").plan()
    assert (plan.stale_members, plan.stale_nodes, plan.found.api_host.label) == (["etcd-cp1"], ["cp1"], "cp2")
    assert ("init" in work(built), work(built)["join"]) == (False, "cp1")


def test_a_wiped_worker_joins_again(built):
    plan = built.wipe("w1").plan()
    assert (plan.stale_members, plan.stale_nodes, plan.newcomers) == ([], ["w1"], ["w1"])
    assert "forget" in work(built)


def test_a_worker_whose_node_was_deleted_registers_again(built):
    del built.live["nodes"]["w1"]
    assert (built.plan().newcomers, built.views()["w1"]["registered"]) == (["w1"], False)


def test_a_voter_that_answers_is_not_removed(built):
    built.wipe("cp2").member("cp2")["alive"] = True
    assert built.plan().stale_members == []


@pytest.mark.parametrize("admitted", [True, False])
def test_a_dead_voter_with_data_is_not_removed(built, admitted):
    built.stop("cp2").live["nodes"]["cp2"]["admitted"] = admitted
    plan = built.plan()
    assert (plan.stale_members, plan.stale_nodes) == ([], [])
    assert (list(plan.problems), plan.newcomers) == ((["cp2"], []) if admitted else ([], ["cp2"]))


def test_hosts_that_are_down_hold_up_no_others(built):
    plan = built.unplug("cp1", "w1").add("w3").plan()
    assert (plan.problems, plan.stale_members) == ({"cp1": "Cannot reach cp1", "w1": "Cannot reach w1"}, [])
    assert (plan.found.api_host.label, work(built)["prepare"]) == ("cp2", "cp2 cp3 w2 w3")


def test_no_control_plane_joins_past_a_dead_member(built):
    assert "cp2 at 192.0.2.2" in built.unplug("cp2").add("cp4").refusal()


def test_a_learner_with_data_resumes_first(built):
    built.wipe("cp2").member("cp3")["learner"] = True
    plan = built.plan()
    assert (plan.newcomers, plan.stale_members) == (["cp3", "cp2"], ["etcd-cp2"])


def test_a_learner_that_never_started_is_removed(built):
    built.stop("cp3").member("cp3").update(learner=True, name="")
    built.seen["cp3"]["etcd_data"] = False
    assert built.plan().stale_members == ["etcd-cp3"]


def test_the_data_of_a_removed_member_is_left_alone(built):
    built.stop("cp3").live["members"].pop()
    assert "cp3 holds the data of an etcd member that is no longer" in built.refusal()


def test_stopped_members_are_woken_together(built):
    built.stop(*CONTROL_PLANES)
    assert to_revive(built.inventory(), built.seen) == CONTROL_PLANES
    assert to_revive(built.inventory(["cp2"]), built.seen) == ["cp2"]
    assert "Bring back more than half" in built.refusal()
    assert to_revive(built.inventory(), built.claim("cp3", ca="another CA").seen) == []


def test_only_this_clusters_voters_are_woken(built):
    built.stop("cp2", "cp3").member("cp3")["learner"] = True
    assert to_revive(built.inventory(), built.seen) == ["cp2"]
    assert to_revive(built.inventory(), built.claim("cp2", ca="another CA").seen) == []


@pytest.mark.parametrize("limit", [None, ["w2", "w3"]])
def test_scale_works_on_new_and_half_joined_workers_only(built, limit):
    built.unplug("cp1", "w1").add("w3").live["nodes"]["w2"]["tainted"] = True
    plan = built.plan("scale", limit)
    assert work(built, "scale", limit=limit) == dict.fromkeys(("ports", "prepare", "join", "prove"), "w2 w3") | {
        "network": "w2",
        "settle_cluster": "w2",
    }
    assert (plan.problems, plan.stale_nodes, plan.found.api_host.label) == ({}, [], "cp2")


def test_in_scale_a_bad_worker_holds_up_no_other(built):
    built.add("w3", "w4", "w5", "w6").claim("w3", ca="another CA").unplug("w4")
    built.seen["w5"]["machine"]["memory_mib"] = 512
    plan = built.plan("scale")
    assert (work(built, "scale")["prepare"], sorted(plan.problems)) == ("w6", ["w3", "w4", "w5"])


def test_scale_names_the_playbook_that_it_is_not(blank, built):
    assert "no finished cluster. Run the `cluster`" in blank.refusal("scale")
    assert "no finished cluster" in blank.claim("cp1", init="unfinished").refusal("scale")
    assert "control plane cp4, run the `cluster`" in built.add("cp4").refusal("scale")
    assert "No control plane is healthy" in built.unplug(*CONTROL_PLANES).refusal("scale")


@pytest.mark.parametrize(
    ("name", "value", "message", "scale_minds"),
    [
        ("kube_version", "1.34.4", "upgrade_cluster", True),
        ("kube_pods_subnet", "10.1.0.0/16", "10.1.0.0/16 in the inventory and 10.244.0.0/16 in the cluster", True),
        ("loadbalancer_apiserver", "192.0.2.50:6443", "the API endpoint", True),
        ("kube_network_plugin", "flannel", "kube_network_plugin is flannel", True),
        ("kube_network_node_prefix", 25, "25 in the inventory and 24 in the cluster", False),
        ("etcd_image_tag", "3.6.11-0", "upgrade_cluster", False),
    ],
)
def test_a_setting_that_cannot_change_is_refused(built, name, value, message, scale_minds):
    built.add("w3").variables[name] = value
    assert message in built.refusal()
    if scale_minds:
        assert message in built.refusal("scale")
    else:
        assert built.plan("scale").newcomers == ["w3"]


def test_the_order_of_flags_is_no_drift():
    site = Site(kube_kubeadm_scheduler_extra_args={"a": 1, "b": 2}).build()
    site.variables["kube_kubeadm_scheduler_extra_args"] = {"b": 2, "a": 1}
    assert site.plan().members == site.labels


def test_preflight_reports_everything_at_once():
    site = Site(kube_version="1.35.0", kube_pods_subnet="192.0.0.0/16", w2={"ip": "192.0.2.9"})
    faults = {
        "cp1": {"cpus": 1, "memory_mib": 1024, "free_mib": 100, "listening": [22, 2379, 6443, 7443, 10250]},
        "cp2": {"os": {"id": "debian", "like": [], "version": "11"}, "architecture": "s390x", "systemd": False},
        "cp3": {"cgroup_version": 1, "swap": ["/swap.img is on"], "has_containerd": True, "default_ip": None},
        "w1": {"machine_id": "same", "product_uuid": "cloned", "programs": []},
        "w2": {"machine_id": "same", "product_uuid": "cloned", "cpus": 1, "listening": [6443]},
    }
    for label, machine in faults.items():
        site.seen[label]["machine"] |= machine
    site.seen["w1"]["clock"], site.seen["w2"]["clock"] = [-62, -60], [0, 60]
    expected = [
        "Preflight failed. Nothing was changed.",
        "kube_pods_subnet 192.0.0.0/16 overlaps the address of cp1 (192.0.2.1)",
        *(f"cp1: It has {amount}" for amount in ("1 CPUs", "1024 MiB of memory", "100 MiB of free disk")),
        *(f"cp1: Port {port} is in use" for port in (2379, 6443, 7443, 10250)),
        *("cp2: It runs debian 11", "cp2: Its architecture is s390x", "cp2: It did not boot with systemd"),
        *(
            "cp3: It uses cgroup v1",
            "cp3: It has swap: /swap.img",
            "cp3: It has a containerd",
            "cp3: It has no default",
        ),
        *(
            "w1: Its machine ID, same, is also w2's",
            "w1: Its product UUID",
            "w1: It has no `ip`",
            "w1: Its clock is 60 s",
        ),
        *("w2: Its machine ID, same, is also w1's", "w2: Its product UUID", "w2: 192.0.2.9 is none of its addresses"),
    ]
    lines = site.refusal().split("\n- ")
    assert [start for start in expected if not any(line.startswith(start) for line in lines)] == []
    assert len(lines) == len(expected)


def test_preflight_lets_pass_what_works():
    site = Site(kubelet_config_extra_args={"failSwapOn": False})
    site.seen["w1"]["machine"] |= {"swap": ["/swap.img is on"], "cgroup_version": 1}
    site.claim("cp1", init="unfinished").seen["cp1"]["machine"] |= {"has_containerd": True, "listening": [6443, 7443]}
    site.seen["cp2"]["fsync_ms"], site.seen["cp3"]["fsync_ms"] = 45, 2
    (warning,) = site.plan().warnings
    assert warning.startswith("cp2: a synced write under /var/lib/etcd takes 45 ms")


def test_an_overlap_only_warns_on_a_running_cluster():
    (warning,) = Site(kube_pods_subnet="10.96.0.0/12").build().plan().warnings
    assert "overlaps kube_service_addresses" in warning


def test_a_newcomer_cannot_take_a_ready_nodes_name_or_address(built):
    built.add("w3").variables["w3"] = {"kube_override_hostname": "w1"}
    built.labels.remove("w1")
    assert "A Ready node named w1 runs at 192.0.2.101" in built.refusal()
    built.variables["w3"] = {"ip": "192.0.2.101"}
    assert "The Ready node w1 has its address" in built.refusal()


def test_a_newcomer_on_a_dead_members_address_does_not_remove_it():
    site = Site().build().unplug("cp2").add("cp4")
    site.seen["cp4"]["machine"] |= {"default_ip": "192.0.2.2", "addresses": ["192.0.2.2"]}
    assert "cp2" in site.refusal()


def test_a_blank_worker_does_not_replace_a_control_planes_node():
    site = Site().build().unplug("cp3").add("w3")
    site.labels.remove("cp3")
    site.variables["w3"] = {"kube_override_hostname": "cp3"}
    assert "cp3" in site.refusal()


def test_scale_finishes_a_worker_that_registered_with_no_pod_network():
    site = Site(kube_network_plugin="none", node_labels={"zone": "a"}).build()
    site.live["nodes"]["w2"]["admitted"] = False
    assert site.plan("scale").newcomers == ["w2"]


def test_a_new_cluster_minds_the_stated_addresses_outside_the_limit():
    assert "overlaps the address of w2" in Site(w2={"ip": "10.244.0.9"}).refusal(limit=["cp1"])
