import json
import os
import re
import tomllib
from pathlib import Path

import yaml
from ansible_collections.evenkeel.k8s.plugins.module_utils import _kubeadm, _service
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.operations.build import build
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.formats import environment_file, toml_file
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.survey import RefusedError, survey
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from observations import Site

quick = settings(
    max_examples=30, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

LABELS = ["cp1", "cp2", "cp3", "w1", "w2"]
BLANK_INVENTORY = Site().inventory()
PIECES = [*"aZ9%$'\"\\` #=.:,[]é€😀", "{{", "}}", "${HOME}", "---"]
hostile = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda pieces: f"x{''.join(pieces)}x")


def outcome(site):
    try:
        plan = site.plan()
    except RefusedError as refusal:
        return str(refusal)
    return site.work(build, "cluster"), plan.stale_members


@settings(quick, max_examples=15)
@given(
    st.permutations(LABELS),
    st.booleans(),
    st.dictionaries(st.sampled_from(LABELS), st.sampled_from([Site.wipe, Site.unplug])),
)
def test_inventory_order_means_nothing(order, built, events):
    site = Site(https_proxy="http://proxy.test:3128", no_proxy_exclude_workers=False)
    if built:
        site.build()
    for label, event in events.items():
        event(site, label)
    expected = outcome(site)
    site.labels = order
    assert outcome(site) == expected


@settings(quick, max_examples=100)
@given(
    st.dictionaries(st.sampled_from(LABELS), st.sampled_from([Site.claim, Site.unplug]), max_size=2),
    st.sets(st.sampled_from(LABELS[:3]), min_size=1),
)
def test_init_is_planned_exactly_when_no_cluster_can_exist(events, limit):
    site = Site()
    for label, event in events.items():
        event(site, label)
    try:
        founding = survey("cluster", BLANK_INVENTORY | {"limit": list(limit)}, site.seen).founding
    except RefusedError:
        founding = False
    assert founding == all(event is Site.unplug and label.startswith("w") for label, event in events.items())


def digests(view):
    containerd = view["containerd"]
    files = [
        {"content": containerd["config"], "without_members": None},
        {"content": view["kubelet_config"], "without_members": None},
        {"content": containerd["environment"], "without_members": containerd["environment_without_members"]},
    ]
    return _service.digests(
        [file | {"path": "", "effect": "restart"} for file in files], view["versions"]["containerd"]
    )


@settings(quick, max_examples=15)
@given(st.lists(st.sampled_from(["w3", "w4", "a5", "cp4"]), min_size=1, unique=True), st.booleans())
def test_new_nodes_never_change_an_old_nodes_restart_digest(added, exclude_workers):
    site = Site(https_proxy="http://proxy.test:3128", no_proxy_exclude_workers=exclude_workers).build()
    before, after = site.views(), site.add(*added).views()
    for label in LABELS:
        assert digests(after[label])[_service.SETTINGS_DIGEST] == digests(before[label])[_service.SETTINGS_DIGEST]
        assert (after[label] == before[label]) == (exclude_workers and "cp4" not in added)
    site.variables["additional_no_proxy"] = "corp.test"
    assert digests(site.views()["w1"])[_service.SETTINGS_DIGEST] != digests(after["w1"])[_service.SETTINGS_DIGEST]


keys = hostile | st.sampled_from(["", "plain", "a.b"])
scalars = (
    hostile
    | st.text("\0\t\n\x1b\x7f\x85\u2028")
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats(-1e30, 1e30)
)
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=5)


@quick
@given(st.dictionaries(keys, values, max_size=3))
def test_toml_reads_back(document):
    assert tomllib.loads(toml_file(document)) == document


@quick
@given(hostile)
def test_an_environment_file_reads_back(value):
    # systemd.exec(5): inside double quotes a backslash is dropped before these four, and kept before all else.
    _, line = environment_file({"NAME": value}).splitlines()
    quoted = re.fullmatch(r'NAME="((?:[^"\\]|\\.)*)"', line)[1]
    assert re.sub(r'\\(["\\`$])', r"\1", quoted) == value


@quick
@given(hostile)
def test_users_text_reaches_kubeadm_the_kubelet_and_containerd(text):
    view = Site(
        "cp1",
        kube_kubeadm_apiserver_extra_args={"note": text},
        kubelet_config_extra_args={"providerID": text},
        containerd_registry_auth=[{"registry": "registry.test:5000", "username": "u", "password": text}],
    ).views()["cp1"]
    documents = list(yaml.safe_load_all(_kubeadm._text(view["init_config"], Path(os.devnull, "none"))))
    assert _kubeadm.document(documents, "ClusterConfiguration")["apiServer"]["extraArgs"][-1] == {
        "name": "note",
        "value": text,
    }
    assert (
        json.loads(view["kubelet_config"])["providerID"] == yaml.safe_load(view["kubelet_config"])["providerID"] == text
    )
    registry = tomllib.loads(view["containerd"]["config"])["plugins"]["io.containerd.cri.v1.images"]["registry"]
    assert registry["configs"]["registry.test:5000"]["auth"]["password"] == text
