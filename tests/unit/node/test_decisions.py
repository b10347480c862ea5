"""The node's pure decisions."""

import pytest
from ansible.module_utils.secrets import register_secret
from ansible_collections.evenkeel.k8s.plugins.module_utils import _dns, _machine
from ansible_collections.evenkeel.k8s.plugins.module_utils._diagnosis import Evidence, diagnose
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import NotYetError
from ansible_collections.evenkeel.k8s.plugins.module_utils._files import redact
from ansible_collections.evenkeel.k8s.plugins.module_utils._nodes import (
    STARTUP_TAINT,
    managed_part,
    settings_patch,
    summarise,
)
from hypothesis import given, settings
from hypothesis import strategies as st

GPU = {"key": "gpu", "value": "yes", "effect": "NoSchedule"}
THEIRS = {"key": "gpu", "effect": "NoExecute"}


def new_node():
    return {
        "metadata": {"resourceVersion": "7", "labels": {"theirs": "1"}},
        "spec": {"taints": [STARTUP_TAINT, THEIRS]},
    }


def merged(target, patch):
    if not isinstance(patch, dict):
        return patch
    patched = target | {key: merged(target.get(key, {}), value) for key, value in patch.items()}
    return {key: value for key, value in patched.items() if value is not None}


def test_one_guarded_patch_admits_a_node():
    settings = ({"zone": "a", "role": ""}, [GPU], {"note": "x"})
    patch = settings_patch(new_node(), *settings)
    node = merged(new_node(), patch)
    assert patch["metadata"]["resourceVersion"] == "7"
    assert (node["metadata"]["labels"], node["spec"]["taints"]) == (
        {"theirs": "1", "zone": "a", "role": ""},
        [THEIRS, GPU],
    )
    assert [(each["tainted"], each["admitted"]) for each in map(summarise, (new_node(), node))] == [
        (True, False),
        (False, True),
    ]
    node["spec"]["taints"].reverse()
    assert settings_patch(node, *settings) == {}


@pytest.mark.parametrize(
    ("labels", "taints"), [({}, []), ({"zone": "b"}, [GPU]), ({"zone": "a"}, [GPU | {"value": "no"}])]
)
def test_only_our_labels_and_taints_change(labels, taints):
    node = merged(new_node(), settings_patch(new_node(), {"zone": "a"}, [GPU], {}))
    node = merged(node, settings_patch(node, labels, taints, {}))
    assert (node["metadata"]["labels"], node["spec"]["taints"]) == ({"theirs": "1", **labels}, [THEIRS, *taints])


LABELS = st.dictionaries(st.sampled_from("ab"), st.sampled_from(["", "1"]))
SETTINGS = st.tuples(LABELS, st.sampled_from([[], [GPU], [GPU | {"value": "no"}]]))


@settings(derandomize=True, deadline=None, database=None)
@given(SETTINGS, LABELS, SETTINGS)
def test_the_managed_part_of_a_node_tells_whether_it_needs_a_patch(earlier, edits, wanted):
    node = merged(new_node(), settings_patch(new_node(), *earlier, {}))
    node["metadata"]["labels"] |= edits
    assert bool(settings_patch(managed_part(node), *wanted, {})) == bool(settings_patch(node, *wanted, {}))
    assert "theirs" not in managed_part(node)["metadata"]["labels"]


def test_the_question_asks_for_an_address():
    assert _dns.question("a.svc")[2:] == bytes.fromhex("0100 0001 0000 0000 0000  0161 03737663 00  0001 0001")


@pytest.mark.parametrize(
    ("rest", "good"),
    [
        ("8180 0001 0001 0000 0000", True),
        ("8180 0001 0000 0000 0000", False),
        ("8183 0001 0001 0000 0000", False),
        ("0100 0001 0001 0000 0000", False),
        ("8180 0001 0001", False),
    ],
    ids=["answer", "empty", "NXDOMAIN", "echo", "short"],
)
def test_what_counts_as_an_answer(rest, good):
    assert _dns.is_answer(_dns.question("a")[:2] + bytes.fromhex(rest)) == good
    assert not _dns.is_answer(bytes.fromhex(f"0000 {rest}"))


@pytest.mark.parametrize(
    ("silent", "message"),
    [("10.244.0.2", "routes between pods"), ("fd00::2", "pods at fd00::2"), ("10.96.0.10", "see kube-proxy")],
)
def test_the_proof_needs_the_service_and_one_pod_of_each_family(silent, message):
    enough, targets = {"10.96.0.10", "10.244.0.2", "fd00::2"}, ("10.96.0.10", ["10.244.0.2", "10.244.1.2", "fd00::2"])
    _dns.expect_proof(enough, *targets)
    with pytest.raises(NotYetError, match=message):
        _dns.expect_proof(enough - {silent}, *targets)


@pytest.mark.parametrize(
    ("evidence", "cause", "step"),
    [
        ({"error": "[ERROR Swap]", "kubelet": "refused"}, "kubeadm's own preflight", "Fix"),
        ({"error": "[ERROR ImagePull]: failed to pull etcd", "etcd": "refused"}, "failed to pull etcd", "proxy"),
        (
            {"kubelet": "refused", "etcd": "refused", "logs": {"kubelet": "command failed: x\nbye"}},
            "failed: x",
            "kubelet",
        ),
        ({"etcd": "timeout", "apiserver": "500", "endpoint": "500"}, "stalled disk", "etcd.log"),
        ({"apiserver": "500", "endpoint": "500"}, "etcd is healthy, but the local apiserver", "kube-apiserver.log"),
        ({"endpoint": "tls", "control_plane": True}, "apiserver is ready, but the endpoint is not: tls", "balancer"),
        ({"endpoint": "tls"}, "The endpoint is not", "balancer"),
        ({"error": "cluster DNS", "logs": {"kubelet": "cni plugin not initialized"}}, "not initialized", "kube-proxy"),
        ({"error": "no Node of that name", "logs": {"kubelet": "Unable to register node: no"}}, "node: no", "policies"),
        ({"logs": {"kubelet": "Unable to register node: not yet"}}, "None was found", "kubeadm.log"),
        ({}, "None was found", "kubeadm.log"),
    ],
)
def test_the_lowest_failing_layer_is_the_cause(evidence, cause, step):
    found = diagnose(Evidence(**{"error": "exit status 1", "logs": {}} | evidence))
    assert cause in found[0]
    assert step in found[1]


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("dial http://{}@proxy.test:3128: refused", "u:a%40b@c"),
        ('username = "u"\npassword = {}\nroot = "/x"', '"a \\" b"'),
        ("token {} is unknown", "abcdef.0123456789abcdef"),
        ("a\n{}\nb", "-----BEGIN EC PRIVATE KEY-----\nkey\n-----END EC PRIVATE KEY-----"),
        ("key {} is wrong", register_secret("a-registered-marker")),
    ],
    ids=["url", "toml", "token", "key", "registered"],
)
def test_redaction_takes_the_secret_and_leaves_the_rest(around, secret):
    assert redact(around.format(secret)) == around.format("$REDACTED$")


def test_redaction_leaves_an_image_digest():
    assert redact(text := "pull https://registry.test/pause@sha256:0123 for ops@corp.test") == text


def test_swap_now_and_at_the_next_boot():
    header = "Filename Type Size Used Priority\n"
    harmless = "#/old none swap sw\n# a swap file\n\n/spare none swap sw,noauto 0 0\n/dev/sda1 /swap ext4 defaults\n"
    assert _machine.swap(header, harmless, "# [zram0]\n") == []
    assert _machine.swap(f"{header}/swap.img file 1 0 -2\n", f"{harmless}UUID=1\tnone\tswap\n", "[zram0]\n") == [
        "/swap.img is on",
        "UUID=1 is in /etc/fstab",
        "zram-generator is configured",
    ]


@pytest.mark.parametrize(
    ("routes", "family", "expected"),
    [
        ([], "inet", None),
        ([{"dev": "eth1", "metric": 200}, {"dev": "eth0", "metric": 100}], "inet", "192.0.2.1"),
        ([{"dev": "eth0", "prefsrc": "192.0.2.2"}], "inet", "192.0.2.2"),
        ([{"nexthops": [{"dev": "eth1"}, {"dev": "eth0"}]}], "inet", "198.51.100.1"),
        ([{"type": "blackhole"}, {"dev": "eth1", "metric": 1}], "inet", "198.51.100.1"),
        ([{"dev": "eth0"}], "inet6", "2001:db8::1"),
        ([{"dev": "eth1"}], "inet6", None),
    ],
)
def test_the_default_address(routes, family, expected):
    def address(local, **more):
        return {"local": local, "family": "inet6" if ":" in local else "inet", "scope": "global"} | more

    unstable = [address("fe80::1", scope="link"), address("2001:db8::f", temporary=True)]
    links = [
        {"ifname": "eth0", "addr_info": [*unstable, *map(address, ["192.0.2.1", "192.0.2.2", "2001:db8::1"])]},
        {"ifname": "eth1", "addr_info": [address("198.51.100.1")]},
    ]
    assert _machine.default_address(routes, links, family) == expected
