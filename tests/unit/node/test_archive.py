import tarfile

import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils._archive import BACKUP, BUNDLE, Kind
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


@pytest.fixture
def pack(tmp_path):
    def make(kind=BACKUP, name="pki/ca.key"):
        (tmp_path / "content").write_text("a key " * 500)
        kind.pack({name: tmp_path / "content"}, {"kube_version": "1.34.3"}, tmp_path / "file.tar", 0o600)
        return tmp_path / "file.tar"

    return make


def test_it_opens_as_it_was_packed_and_is_a_plain_tar(pack, tmp_path):
    index = BACKUP.unpack(file := pack(), tmp_path / "out")
    assert (index["format"], index["kube_version"]) == (1, "1.34.3")
    assert (tmp_path / "out/pki/ca.key").read_text() == "a key " * 500
    assert file.stat().st_mode & 0o777 == 0o600
    with tarfile.open(file) as tar:
        assert tar.getnames() == ["backup.json", "pki/ca.key"]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(position=st.integers(0, 10240 + 63), truncate=st.booleans())
def test_any_truncation_or_altered_byte_is_refused(pack, position, truncate):
    data = (file := pack()).read_bytes()
    file.write_bytes(data[:position] + (b"" if truncate else bytes([data[position] ^ 1]) + data[position + 1 :]))
    with pytest.raises(ClusterError, match=r"is damaged or is no backup|Update the collection"):
        BACKUP.verify(file)


@pytest.mark.parametrize(
    ("kind", "name", "message"),
    [
        (Kind("backup", 2), "a", "has format 2. Update the collection"),
        (BUNDLE, "a", "is no backup"),
        (BACKUP, "../a", "would lie outside"),
    ],
)
def test_a_file_that_is_not_for_us_is_refused(pack, tmp_path, kind, name, message):
    with pytest.raises(ClusterError, match=message):
        BACKUP.unpack(pack(kind, name), tmp_path / "out")
    assert not (tmp_path / "out").exists()
