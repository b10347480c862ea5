import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils._archive import BACKUP
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.backup import back_up
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.restore import restore
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.upgrade import batch_size, upgrade
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.upgrade_rules import (
    etcd_step_from_the_previous_minor,
)
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.survey import RefusedError
from hypothesis import given, settings
from hypothesis import strategies as st
from observations import CONTROL_PLANES, VERSIONS, Site

RUNTIME = {"containerd_version": "2.2.0", "runc_version": "1.2.1", "cni_version": "1.5.1"}


def behind(old="1.33.4", new="1.34.3", **variables):
    site = Site(kube_version=old, **RUNTIME | variables).build()
    for seen in site.seen.values():
        seen["versions"]["containerd"] = "2.2.0"
    site.variables["kube_version"] = new
    return site


def finish(site, label):
    site.live["nodes"][label]["kubelet"] = site.seen[label]["versions"]["kubelet"] = "1.34.3"
    if label in CONTROL_PLANES:
        site.run_control_plane(label, "1.34.3", "3.6.5-0")


def refusal(site, limit=None):
    with pytest.raises(RefusedError) as caught:
        site.work(upgrade, "upgrade_cluster", limit)
    return str(caught.value)


@settings(derandomize=True, deadline=None)
@given(done=st.sets(st.sampled_from([*CONTROL_PLANES, "w1", "w2"])))
def test_only_what_remains_is_planned(done):
    site = behind()
    for label in done:
        finish(site, label)
    stages = site.work(upgrade, "upgrade_cluster").stages
    assert stages["control_planes"] + stages["workers"] == [label for label in site.labels if label not in done]
    assert bool(stages["backup"]) == (len(done) < 5)


def test_a_node_that_was_left_out_of_service_goes_first_although_it_has_the_version():
    site = behind()
    finish(site, "w2")
    site.live["nodes"]["w2"]["out_of_service"] = True
    assert site.work(upgrade, "upgrade_cluster").stages["workers"] == ["w2", "w1"]


@pytest.mark.parametrize(
    ("old", "new", "message"), [("1.33.4", "1.35.0", "one minor at a time"), ("1.34.3", "1.34.2", "no downgrade")]
)
def test_versions_that_are_refused(old, new, message):
    assert message in refusal(behind(old, new))


def test_a_worker_that_is_down_is_skipped_within_the_skew():
    site = behind("1.36.0", "1.37.0").unplug("w2")
    work = site.work(upgrade, "upgrade_cluster")
    assert (work.stages["workers"], list(work.problems)) == (["w1"], ["w2"])
    site.live["nodes"]["w2"]["kubelet"] = "1.33.4"
    assert "The kubelet on w2 would be more than 3 minors behind" in refusal(site)


def test_the_control_planes_must_be_healthy_and_go_first():
    assert "The control plane cp2 is not healthy" in refusal(behind().unplug("cp2"))
    assert "Add cp1, cp2, cp3 to --limit" in refusal(behind(), ["w1"])


def test_settings_do_not_change_along_with_the_version():
    site = behind()
    site.variables["kube_kubeadm_apiserver_extra_args"] = {"v": 2}
    assert "run `cluster` with -e kube_version=1.33.4" in refusal(site)


@pytest.mark.parametrize(
    ("old", "new", "tag", "step"),
    [
        ("1.33.4", "1.34.3", None, "3.5.32-0"),
        ("1.33.4", "1.34.3", "3.5.30-0", ""),
        ("1.34.3", "1.35.0", None, ""),
        ("1.36.0", "1.37.0", None, "3.6.11-0"),
    ],
)
def test_etcd_steps_to_a_fit_release_before_a_new_minor(old, new, tag, step):
    node = behind(old, new, etcd_image_tag=tag).work(upgrade, "upgrade_cluster").nodes["cp1"]
    assert node["etcd_step"] == step
    if step:
        config = node["static_pods"]["config"][1]
        assert (config["etcd"]["local"]["imageTag"], config["kubernetesVersion"]) == (step, f"v{old}")


def test_our_default_runtime_applies_but_never_takes_a_node_back():
    site = Site().build()
    site.seen["w1"]["versions"] = VERSIONS | {"containerd": "2.9.0"}
    nodes = site.work(upgrade, "upgrade_cluster").nodes
    assert [nodes[label]["versions"]["containerd"] for label in ("w1", "w2")] == ["2.9.0", "2.3.4"]
    assert not nodes["w2"]["upgrade_config"]


@pytest.mark.parametrize(("setting", "workers", "size"), [("3", 10, 3), ("25%", 10, 2), ("1%", 10, 1), ("100%", 0, 1)])
def test_batch_sizes(setting, workers, size):
    assert batch_size(setting, workers) == size


@pytest.fixture
def site(tmp_path):
    """With a backup of itself."""
    site = Site(backup_file=str(tmp_path / "backup.tar")).build()
    BACKUP.pack({}, site.work(back_up, "backup").cluster["backup"]["description"], tmp_path / "backup.tar", 0o600)
    return site


def test_a_backup_never_overwrites_and_names_itself_in_a_directory(site, tmp_path):
    with pytest.raises(RefusedError, match="never overwrites"):
        site.work(back_up, "backup")
    site.variables["backup_file"] = str(tmp_path)
    assert site.work(back_up, "backup").cluster["backup"]["path"].startswith(f"{tmp_path}/cluster.local-2")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda site: site.wipe(*CONTROL_PLANES).claim("w1", ca="their CA"), "It is of another cluster"),
        (lambda site: site.variables.update(kube_version="1.34.4"), "It is of Kubernetes 1.34.3"),
        (lambda site: site.variables.update(dns_domain="other.test"), "dns_domain is other.test"),
        (lambda site: site.unplug("cp2"), "needs every control plane"),
        (lambda site: site.labels.remove("cp3"), "cp3 runs and is not in the inventory"),
    ],
)
def test_restores_that_are_refused(site, change, message):
    change(site)
    with pytest.raises(RefusedError, match=message):
        site.work(restore, "restore")


def test_an_unfinished_restore_stops_other_playbooks(site):
    site.claim("cp2", restoring=True)
    assert "Run the `restore` playbook again" in site.refusal()
    assert site.work(restore, "restore").stages["restore"] == CONTROL_PLANES


@pytest.mark.parametrize(("version", "step"), [("1.33.4", ""), ("1.34.3", "3.5.32-0"), ("1.35.0", "")])
def test_a_bundle_holds_the_step(version, step):
    assert etcd_step_from_the_previous_minor(Site(kube_version=version).inventory()["cluster"]) == step


def test_cluster_undoes_an_upgrade_that_only_downloaded():
    site = Site(kube_version="1.33.4").build()
    site.seen["cp1"]["versions"]["kubeadm"] = "1.34.3"
    view = site.views()["cp1"]
    assert (view["versions"]["kubeadm"], len(view["static_pods"]["components"])) == ("1.33.4", 4)
