"""A cluster from a bundle, with the proxy switched off."""

import pytest

import lab
from checks import cluster, hosts
from lab import Playbook, faults, inventory
from lab.playbook import OnlinePlaybook

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def bundle(new_lab, tmp_path_factory):
    new_lab(1, 1)
    path = tmp_path_factory.mktemp("bundle") / "site.tar"
    OnlinePlaybook("bundle", bundle_file=path).succeeds()
    faults.proxy_off()
    inventory.set_group_vars(http_proxy=None, https_proxy=None, bundle_file=str(path))
    yield path
    path.unlink()


def test_a_damaged_or_mismatched_bundle_is_refused_before_any_change(bundle):
    before = hosts.files("cp1")
    damaged = bundle.copy(bundle.with_name("damaged.tar"))
    with damaged.open("r+b") as stream:
        stream.seek(20_000_000)
        stream.write(b"damage")
    assert "is damaged" in Playbook("cluster", bundle_file=damaged).fails().output
    damaged.unlink()
    output = Playbook("cluster", kube_version="1.33.4").fails().output
    assert f"kube_version is 1.33.4, and the bundle was made for {lab.DEFAULT_KUBE_VERSION}" in output
    assert hosts.files("cp1") == before


@pytest.mark.usefixtures("bundle")
def test_cluster_and_scale_need_nothing_else():
    Playbook("cluster").succeeds()
    lab.add("w2")
    Playbook("scale").succeeds()
    assert not Playbook("cluster").succeeds().changed_hosts
    cluster.assert_whole()
    assert not lab.Host("w2").path("/etc/containerd/proxy.env").exists()
    assert not lab.Host("w2").shell("find /home/admin -type f -size +1M")
