import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils import _etcd, _mounts, _restore
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import NotYetError
from ansible_collections.evenkeel.k8s.plugins.module_utils._pod_network import chain_removal

SAVED = r"""*filter
:INPUT DROP [0:0]
:MINE - [0:0]
:KUBE-FIREWALL - [0:0]
-A INPUT -j KUBE-FIREWALL
-A INPUT -p tcp --dport 22 -m comment --comment "not -j KUBE-FIREWALL" -j ACCEPT
-A KUBE-FIREWALL -j DROP
COMMIT
*nat
:CNI-DN-0a - [0:0]
:CNI-DN-0b - [0:0]
-A CNI-HOSTPORT-DNAT -m comment --comment "dnat name: \"cbr0\" id: \"1\"" -j CNI-DN-0a
-A CNI-HOSTPORT-DNAT -m comment --comment "dnat name: \"podman\" id: \"2\"" -j CNI-DN-0b
COMMIT
*raw
:PREROUTING ACCEPT [0:0]
COMMIT
"""


def test_only_our_chains_and_the_jumps_to_them_go():
    assert chain_removal(SAVED, ["cbr0"]).splitlines() == [
        *("*filter", "-D INPUT -j KUBE-FIREWALL", "-F KUBE-FIREWALL", "-X KUBE-FIREWALL", "COMMIT", "*nat"),
        r'-D CNI-HOSTPORT-DNAT -m comment --comment "dnat name: \"cbr0\" id: \"1\"" -j CNI-DN-0a',
        *("-F CNI-DN-0a", "-X CNI-DN-0a", "COMMIT"),
    ]


def test_removal_enters_no_mount_and_follows_no_link(tmp_path, monkeypatch):
    for name in ("disk/pods/volume/data", "disk/pods/state", "disk/lost+found/a", "elsewhere/data"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "disk/link").symlink_to(tmp_path / "elsewhere")
    monkeypatch.setattr(_mounts, "mount_points", lambda: [tmp_path / "disk", tmp_path / "disk/pods/volume"])

    _mounts.remove(tmp_path / "disk")

    left = {str(path.relative_to(tmp_path)) for top in ("disk", "elsewhere") for path in (tmp_path / top).rglob("*")}
    assert left == {
        "disk/pods",
        "disk/pods/volume",
        "disk/pods/volume/data",
        "disk/lost+found",
        "disk/lost+found/a",
        "elsewhere/data",
    }


@pytest.mark.parametrize(
    ("alive", "spare"), [("1", True), ("11", True), ("111", True), ("110", False), ("11110", True)]
)
def test_a_member_restarts_only_if_the_quorum_can_spare_it(alive, spare):
    members = [{"id": f"{n}", "name": f"cp{n}", "learner": False, "alive": up == "1"} for n, up in enumerate(alive)]
    if spare:
        _etcd.expect_spare(members, "cp0")
    else:
        with pytest.raises(NotYetError, match="needs cp0 while cp2 is down"):
            _etcd.expect_spare(members, "cp0")


def test_the_program_that_restores_follows_etcds_version():
    assert [_restore.restorer(f"a.test:5000/etcd:{tag}") for tag in ("3.5.21-0", "3.6.5-0")] == ["etcdctl", "etcdutl"]
