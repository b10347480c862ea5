import io
import os
import tarfile
from base64 import b64encode
from hashlib import sha256

import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils import _paths
from ansible_collections.evenkeel.k8s.plugins.module_utils._downloads import published_checksum
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError
from ansible_collections.evenkeel.k8s.plugins.modules import host
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.node_action import despite_failure
from loopback import files, in_turn, reply, tunnel_to

PROGRAM = b"a program"
DIGEST, OTHER = sha256(PROGRAM).hexdigest(), "0" * 64
SITE = {"tool": PROGRAM, "tool.sha256": DIGEST.encode()}


def archive(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as tar:
        for name, mode in members.items():
            member = tarfile.TarInfo(name)
            member.mode, member.size = mode, len(PROGRAM)
            tar.addfile(member, io.BytesIO(PROGRAM))
    return {"tool": packed.getvalue(), "tool.sha256": sha256(packed.getvalue()).hexdigest().encode()}


def contents(directory):
    return {file.name: file.read_bytes() for file in directory.glob("*")}


@pytest.fixture
def target(root):
    return root / "opt"


@pytest.fixture
def install(call, target, ca_path):
    def run(server, *changes, **options):
        url = f"{server.url}/tool"
        release = {"name": "tool", "version": "1", "url": url, "checksum": None, "checksum_url": f"{url}.sha256"}
        release |= {"directory": str(target), "members": [], "shared": False}
        return call(host, releases=[release | each for each in changes or [{}]], **{"ca_file": ca_path} | options)

    return run


@pytest.mark.parametrize(
    "listing",
    [
        DIGEST,
        f"{DIGEST.upper()}\r\n",
        f"{DIGEST}  tool\n",
        f"{OTHER}  tool.asc\n{DIGEST} *dist/tool\n",
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{OTHER}  mytool\n{DIGEST}  tool\n-----BEGIN PGP",
    ],
)
def test_checksum_layouts(listing):
    assert published_checksum(listing, "tool") == DIGEST


@pytest.mark.parametrize("listing", ["", "<html>Log in</html>", DIGEST * 2, f"{DIGEST}  a\n{OTHER}  b\n"])
def test_a_listing_without_the_digest(listing):
    with pytest.raises(ClusterError, match="no SHA-256 digest"):
        published_checksum(listing, "tool")


def test_check_mode_predicts_an_install_and_a_second_run_asks_nothing(serve, install, target):
    server = serve(files(SITE))
    predicted = install(server, check_mode=True)
    assert (server.connections, target.exists(), _paths.RELEASES.exists()) == (0, False, False)
    assert install(server).journal == predicted.journal == [["install", "tool"]]
    assert contents(target) == {"tool": PROGRAM}
    assert (target / "tool").stat().st_mode & 0o777 == 0o755
    assert (install(server).changed, len(server.requests)) == (False, 2)


def test_only_the_named_programs_leave_an_archive(serve, install, target):
    members = {"bin/ctr": 0o755, "../../cni": 0o755, "bin/stress": 0o755, "copyright": 0o644}
    install(serve(files(archive(members))), {"members": ["c*"]})
    assert contents(target) == {"ctr": PROGRAM, "cni": PROGRAM}


@pytest.mark.parametrize(
    ("answer", "message", "tries"),
    [
        (reply(200, b"another program"), "truncated or wrong", 1),
        (reply(200, PROGRAM[:4], missing=5), "5 bytes are missing", 5),
        (reply(404), "Check the version", 1),
        (reply(403), "403", 1),
        (reply(503), "503", 5),
    ],
)
def test_one_bad_download_installs_nothing(serve, install, target, answer, message, tries):
    target.mkdir()
    (target / "tool").write_bytes(b"old")
    bad = serve(answer, tls=False)
    with pytest.raises(ClusterError, match=message):
        install(serve(files(SITE), tls=False), {}, {"name": "bad", "url": f"{bad.url}/bad", "checksum": DIGEST})
    assert (contents(target), _paths.RELEASES.exists(), len(bad.requests)) == ({"tool": b"old"}, False, tries)


def test_a_passing_failure_is_retried(serve, install, target, clock):
    install(serve(in_turn(reply(502), reply(200, b"a", missing=8), reply(200, PROGRAM))), {"checksum": DIGEST})
    assert (contents(target), clock.pauses) == ({"tool": PROGRAM}, [1, 2])


def test_the_inventorys_checksum_beats_the_published_one(serve, install):
    install(server := serve(files(SITE)))
    with pytest.raises(ClusterError, match=f"not {OTHER}"):
        install(server, {"checksum": OTHER})


def test_an_unknown_ca_names_the_variable(serve, install):
    with pytest.raises(ClusterError, match="https_proxy_cert_file"):
        install(serve(files(SITE)), ca_file=None)


@pytest.mark.parametrize(
    ("alter", "shared", "repaired"),
    [
        (lambda file: file.write_bytes(b"patched"), False, True),
        (lambda file: (file.write_bytes(PROGRAM.upper()), os.utime(file, (1, 1))), False, True),
        (lambda file: file.write_bytes(b"the pod network's build"), True, False),
        (lambda file: file.write_bytes(b""), True, True),
        (lambda file: file.unlink(), True, True),
    ],
)
def test_an_altered_program(serve, install, target, alter, shared, repaired):
    install(server := serve(files(SITE), tls=False), {"shared": shared})
    alter(target / "tool")
    assert install(server, {"shared": shared}).changed == repaired
    assert (contents(target) == {"tool": PROGRAM}) == repaired


def test_a_new_version_replaces_the_file_and_leaves_a_running_one_whole(serve, install, target):
    install(serve(files(SITE)))
    with (target / "tool").open("rb") as running:
        install(serve(reply(200, b"new")), {"version": "2", "checksum": sha256(b"new").hexdigest()})
        assert (running.read(), contents(target)) == (PROGRAM, {"tool": b"new"})


@pytest.mark.parametrize("tls", [False, True])
def test_the_proxy_gets_its_password_decoded_and_the_origin_gets_none(serve, install, target, tls):
    origin = serve(files(SITE), tls=tls)
    proxy = serve(tunnel_to(origin) if tls else files(SITE), tls=False)
    url = proxy.url.replace("//", "//u:a%40b%2Fc@")
    install(origin, proxy={"http_proxy": url, "https_proxy": url, "no_proxy": "corp.test"})
    logins = [request.headers["Proxy-Authorization"] for request in proxy.requests]
    assert logins == [f"Basic {b64encode(b'u:a@b/c').decode()}"] * 2
    assert [request.headers["Proxy-Authorization"] for request in origin.requests] == [None] * 2 * tls
    assert contents(target) == {"tool": PROGRAM}


@pytest.mark.parametrize("tls", [False, True])
def test_a_refused_proxy_password_is_explained_and_not_shown(serve, install, tls):
    proxy = serve(reply(407), tls=False)
    url = proxy.url.replace("//", "//u:marker@")
    with pytest.raises(ClusterError, match="The proxy refused the user name or password") as caught:
        install(serve(files(SITE), tls=tls), proxy={"http_proxy": url, "https_proxy": url})
    assert "marker" not in str(caught.value)
    assert len(proxy.requests) == 1


def test_a_mirrors_password_is_sent_and_not_shown(serve, install):
    mirror = serve(reply(404))
    with pytest.raises(ClusterError, match=r"REDACTED\$@127") as caught:
        install(mirror, {"url": mirror.url.replace("//", "//u:marker@"), "checksum": DIGEST})
    assert "marker" not in str(caught.value)
    assert mirror.requests[0].headers["Authorization"] == f"Basic {b64encode(b'u:marker').decode()}"


@pytest.mark.parametrize(
    ("host", "no_proxy", "direct"),
    [
        ("127.0.0.1", ".svc,127.0.0.0/24", True),
        ("127.0.0.1", "127.0.1.0/24,::/64", False),
        ("::1", "::/64", True),
        ("::1", "::1", True),
    ],
)
def test_a_range_exempts_its_addresses(serve, install, host, no_proxy, direct):
    origin, proxy = serve(files(SITE), tls=False, host=host), serve(files(SITE), tls=False)
    install(origin, proxy={"http_proxy": proxy.url, "no_proxy": no_proxy})
    assert (len(origin.requests), len(proxy.requests)) == ((2, 0) if direct else (0, 2))


@pytest.mark.parametrize("site", [archive({"bin/other": 0o755}), SITE], ids=["other programs", "no archive"])
def test_a_download_without_the_programs_is_an_error(serve, install, site):
    with pytest.raises(ClusterError):
        install(serve(files(site)), {"members": ["ctr"]})


def test_an_install_is_reported_although_the_system_then_fails(serve, install):
    packages = {"names": [], "manager": "apt", "proxy": {}}
    system = {"packages": packages, "modules": [], "sysctls": {}, "unmanaged_interfaces": [], "selinux_booleans": []}
    assert ["install", "tool"] in despite_failure(install(serve(files(SITE)), system=system).journal)
