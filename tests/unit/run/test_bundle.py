import tarfile

import pytest
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.bundle import archive
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.bundle.images import full_name
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.run.survey import RefusedError


@pytest.fixture
def pack(tmp_path):
    def make():
        (tmp_path / "in/amd64").mkdir(parents=True)
        (tmp_path / "in/amd64/kubelet").write_text("a program " * 500)
        archive.pack(tmp_path / "in", {"kube_version": "1.34.3"}, tmp_path / "bundle.tar")
        return tmp_path / "bundle.tar"

    return make


def test_a_bundle_opens_as_it_was_packed(pack, tmp_path):
    bundle = archive.unpack(pack(), tmp_path / "out")
    assert (bundle.index["format"], bundle.index["kube_version"]) == (1, "1.34.3")
    assert (tmp_path / "out/amd64/kubelet").read_text() == "a program " * 500
    with tarfile.open(tmp_path / "bundle.tar") as tar:
        assert tar.getnames() == ["bundle.json", "amd64/kubelet"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:4000],
        lambda data: data.replace(b"a program", b"b program", 1),
        lambda data: data.replace(b"1.34.3", b"1.35.3"),
        lambda data: b"<html>Please log in</html>",
    ],
    ids=["truncated", "altered file", "altered index", "something else"],
)
def test_damage_is_refused(pack, tmp_path, damage):
    file = pack()
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(RefusedError, match="is damaged or is no bundle"):
        archive.unpack(file, tmp_path / "out")


def test_a_newer_format_is_refused(pack, tmp_path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(archive, "FORMAT", 2)
        file = pack()
    with pytest.raises(RefusedError, match="Update the collection"):
        archive.unpack(file, tmp_path / "out")


@pytest.mark.parametrize(
    ("image", "name"),
    [
        ("busybox", "docker.io/library/busybox:latest"),
        ("calico/node:v3", "docker.io/calico/node:v3"),
        ("localhost:5000/a", "localhost:5000/a:latest"),
        ("images.test/a/b:1@sha256:00", "images.test/a/b@sha256:00"),
    ],
)
def test_images_get_the_names_that_containerd_looks_up(image, name):
    assert full_name(image) == name
