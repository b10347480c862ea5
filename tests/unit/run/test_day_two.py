import os
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
import trustme
import yaml
from ansible_collections.evenkeel.k8s.plugins.module_utils._etcd import has_quorum_without
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.build import build
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.removal import remove
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.reset import reset
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.status import status
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.status_table import completed, table
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run import kubeadm, turns
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.survey import RefusedError
from hypothesis import given, settings
from hypothesis import strategies as st
from observations import CONTROL_PLANES, Site

KUBEADMS_NAMES = ("cp1", "192.0.2.1", "127.0.0.1", "10.96.0.1", "kubernetes", "kubernetes.default.svc.cluster.local")


@pytest.fixture
def site():
    return Site().build()


def certificate(*names, days=365):
    issued = trustme.CA().issue_cert(*names, not_after=datetime.now(UTC) + timedelta(days=days, hours=1))
    return issued.cert_chain_pems[0].bytes().decode()


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("kube_kubeadm_apiserver_extra_args", {"event-ttl": "2h"}),
        ("etcd_extra_vars", {"ETCD_LOG_LEVEL": "warn"}),
        ("scheduler_extra_volumes", [{"name": "a", "hostPath": "/a", "mountPath": "/a"}]),
        ("supplementary_addresses_in_ssl_keys", "api.test"),
    ],
)
def test_a_changed_setting_is_stored_only_by_a_run_that_tries_it(site, variable, value):
    assert "configure" not in site.work(build, "cluster").stages
    site.variables[variable] = value
    assert site.work(build, "cluster").cluster["stores_config"]
    assert not site.work(build, "cluster", ["w1"]).cluster["stores_config"]


def test_kube_proxy_keeps_the_fields_that_are_not_ours(site):
    stored = kubeadm.kube_proxy_configuration(site.inventory()["cluster"]) | {"clusterCIDR": "10.244.0.0/16"}
    stored["conntrack"]["min"] = 7
    site.live["kube_proxy"] = {"config.conf": yaml.safe_dump(stored)}
    assert not site.work(build, "cluster").cluster["kube_proxy"]
    site.variables["kube_proxy_mode"] = "nftables"
    assert yaml.safe_load(site.work(build, "cluster").cluster["kube_proxy"]) == stored | {"mode": "nftables"}
    assert site.wipe("cp2").unplug("w1").work(build, "cluster").cluster["kube_proxy_nodes"] == ["cp1", "cp3", "w2"]


@pytest.mark.parametrize(
    ("held", "asked", "reissue"),
    [
        ([], [], False),
        ([], ["192.0.2.50"], True),
        (["old.test"], [], True),
        (["2001:db8::1"], ["2001:DB8:0::1"], False),
    ],
)
def test_the_apiservers_certificate_follows_the_listed_names(site, held, asked, reissue):
    site.seen["cp1"]["certificates"] = {"apiserver": certificate(*KUBEADMS_NAMES, *held)}
    site.variables["supplementary_addresses_in_ssl_keys"] = asked
    assert site.views()["cp1"]["static_pods"]["reissue"] is reissue


@pytest.mark.parametrize(
    ("name", "days", "renews", "warns"),
    [
        ("admin.conf", 119, True, False),
        ("etcd/peer", 120, False, False),
        ("kubelet", 60, False, False),
        ("ca", 60, False, True),
    ],
)
def test_what_is_renewed(site, name, days, renews, warns):
    site.seen["cp1"]["certificates"] = {name: certificate("a.test", days=days)}
    work = site.work(build, "cluster")
    assert (work.nodes["cp1"]["static_pods"]["renew"], bool(work.warnings)) == (renews, warns)


def test_containerds_directory_cannot_move(site):
    site.seen["w1"]["machine"]["containerd_root"] = "/data"
    assert "containerd_storage_dir is /data, and the inventory says /var/lib/containerd" in site.refusal()


def test_a_member_that_runs_on_without_its_data_is_replaced_only_if_it_can_be_spared():
    for labels in ("cp1 cp2 cp3", "cp1 cp2"):
        site = Site(labels).build()
        del site.seen["cp2"]["cluster"]
        site.seen["cp2"]["etcd_data"] = False
        if "cp3" in labels:
            assert (site.plan().emptied, site.plan().stale_members) == (["cp2"], ["etcd-cp2"])
        else:
            assert "Run the `backup` playbook now" in site.refusal()


@settings(derandomize=True, deadline=None)
@given(
    down=st.sets(st.sampled_from(range(1, 6)), max_size=2), leaving=st.sets(st.sampled_from(range(1, 6)), min_size=1)
)
def test_no_removal_passes_through_a_state_without_a_quorum(down, leaving):
    site = Site("cp1 cp2 cp3 cp4 cp5").build().unplug(*(f"cp{number}" for number in down))
    staying = set(range(1, 6)) - leaving
    try:
        work = site.work(remove, "remove_node", node=",".join(f"cp{number}" for number in leaving))
    except RefusedError:
        assert 2 * len(staying - down) <= len(staying)
        return
    assert int(work.cluster["api_host"][-1]) in staying - down
    members = site.live["members"]
    for target in work.cluster["leaving"]:
        members = [member for member in members if member["id"] not in target["members"]]
        assert has_quorum_without(members, [], removed=False)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("", "Say which nodes"),
        ("w1,w9", "w9 is neither in the inventory nor"),
        ("cp1,cp2,cp3", "the last control plane"),
    ],
)
def test_removals_that_are_refused(site, node, message):
    with pytest.raises(RefusedError, match=message):
        site.work(remove, "remove_node", node=node)


def test_the_node_that_is_the_endpoint_stays():
    site = Site(loadbalancer_apiserver="192.0.2.1:6443").build()
    with pytest.raises(RefusedError, match="cp1 is the API endpoint"):
        site.work(remove, "remove_node", node="cp1")


@pytest.mark.parametrize(("planner", "mode"), [(remove, "remove_node"), (reset, "reset")])
def test_a_host_of_another_cluster_is_not_cleaned(site, planner, mode):
    site.claim("w1", ca="their CA")
    with pytest.raises(RefusedError, match="w1: It belongs to another cluster"):
        site.work(planner, mode, node="w1")


def test_reset_with_a_limit_takes_only_hosts_that_the_cluster_has_let_go(site):
    with pytest.raises(RefusedError, match="-e node=w1"):
        site.work(reset, "reset", ["w1"])
    del site.live["nodes"]["w1"]
    assert site.work(reset, "reset", ["w1"]).stages["reset"] == ["w1"]


def test_reset_with_a_limit_spares_etcd_data_while_the_cluster_is_down(site):
    site.stop(*CONTROL_PLANES)
    with pytest.raises(RefusedError, match="--limit leaves standing"):
        site.work(reset, "reset", ["cp1"])


def test_reset_finishes_with_the_workers_unless_their_cluster_lives_elsewhere(site):
    site.wipe(*CONTROL_PLANES)
    assert site.work(reset, "reset").stages["reset"] == ["w1", "w2"]
    site.seen["w1"]["endpoint_trouble"] = ""
    with pytest.raises(RefusedError, match="w1: Its cluster lives"):
        site.work(reset, "reset")


def report(site, **journals):
    return completed(site.work(status, "status").cluster["report"], journals)


def test_a_restart_for_membership_alone_needs_no_attention(site):
    assert report(site, w1=[["pending", "containerd"]])["healthy"]
    assert "containerd (membership)" in table(report(site, w1=[["pending", "containerd"]]))
    assert not report(site, w1=[["deferred", "containerd"]])["healthy"]


def test_status_names_what_only_one_side_has(site):
    site.labels.remove("cp3")
    site.add("w3")
    assert [line.split(".")[0] for line in report(site)["attention"]] == [
        "The Node cp3 is in the cluster, but not in the inventory",
        "The etcd member cp3 is in the cluster, but not in the inventory",
        "w3: It is in the inventory, but not in the cluster",
    ]


def test_status_still_prints_its_table_with_no_cluster(site):
    text = table(report(site.unplug(*CONTROL_PLANES)))
    assert "No control plane is healthy" in text
    assert text.splitlines()[1].split()[:4] == ["cp1", "control", "plane", "NO"]


def test_only_an_ended_run_of_this_controller_gives_up_the_lease():
    with subprocess.Popen(["true"]) as ended:
        pass
    assert turns.has_ended(turns.holder_name("cluster", ended.pid))
    assert not turns.has_ended(turns.holder_name("cluster", os.getpid()))
    assert not turns.has_ended(f"cluster by someone@elsewhere (process {ended.pid}, 00000000)")
