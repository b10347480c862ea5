import contextlib
import itertools
import json
import time

import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils import _kubeadm, _paths, _record
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError
from ansible_collections.evenkeel.k8s.plugins.module_utils._files import read, write
from ansible_collections.evenkeel.k8s.plugins.module_utils._polling import Patience, Poller, SliceOverError
from ansible_collections.evenkeel.k8s.plugins.module_utils._task import Task
from ansible_collections.evenkeel.k8s.plugins.modules import kubeadm_init, kubeadm_join

TOKEN = "abcdef.0123456789abcdef"
NODE = {"nodeRegistration": {"name": "n1"}, "localAPIEndpoint": {"advertiseAddress": "127.0.0.1"}}
INIT = {"config": [{"kind": "InitConfiguration", **NODE}]}
JOIN = {
    "config": [{"kind": "JoinConfiguration", **NODE}],
    "url": "https://127.0.0.1",
    "ca_cert": "ours",
    "token": TOKEN,
}
UNTIL_TOLD = "echo '[etcd] waiting'; n=0; until [ -e go ] || [ $((n += 1)) = 2000 ]; do sleep 0.01; done"


def hurried(*arguments):
    return Poller(*arguments, sleep=lambda _: time.sleep(0.005))


def run(task=None, retries=3):
    task = task or Task({}, poller=hurried())
    _kubeadm.run(task, "the join", lambda: ["join"], [{"token": TOKEN}], Patience(30, retries=retries))
    return task


def await_idle():
    hurried().until("kubeadm", _kubeadm.expect_idle, Patience(10))


@pytest.fixture
def kubeadm(root):
    """Installs a kubeadm that runs one of the scripts at each call, and repeats the last."""

    def install(*scripts):
        cases = "".join(f"{number}) {script};;\n" for number, script in enumerate(scripts[:-1], 1))
        program = f"""#!/bin/sh
            cd {root}; echo "$@" >> calls; env > environment
            for last; do :; done; cat "${{last#--config=}}" > config
            count=0; while read -r _; do count=$((count + 1)); done < calls
            case $count in {cases} *) {scripts[-1]};; esac
        """
        write(_paths.BIN / "kubeadm", program, 0o700)
        return lambda: read(root / "calls").splitlines()

    yield install
    (root / "go").touch()
    await_idle()


def test_kubeadm_sees_no_proxy_and_gets_the_token_in_a_file_that_then_goes(kubeadm, root, monkeypatch):
    for name in ("http_proxy", "HTTPS_PROXY", "No_Proxy", "ftp_PROXY"):
        monkeypatch.setenv(name, "proxy-marker")
    monkeypatch.setenv("KEPT", "yes")
    calls = kubeadm("true")
    assert run().changed
    assert "proxy-marker" not in read(root / "environment")
    assert "KEPT=yes" in read(root / "environment")
    assert calls() == [f"join --config={_kubeadm.CONFIG}"]
    assert TOKEN in read(root / "config")
    assert not _kubeadm.CONFIG.exists()


@pytest.mark.parametrize(
    "error",
    ["error: etcdserver: request timed out", "[ERROR ImagePull]: failed to pull", "[ERROR CreateJob]: not in 15s"],
)
def test_a_passing_failure_is_retried(kubeadm, error):
    calls = kubeadm(f"echo '{error}'; exit 1", "true")
    run()
    assert len(calls()) == 2


@pytest.mark.parametrize("error", ["[ERROR Swap]: swap is on", "error: unknown flag: --x"])
def test_a_lasting_failure_is_not(kubeadm, error):
    calls = kubeadm(f"echo '[preflight] Running'; echo '{error}' >&2; echo 'To see the stack'; exit 1")
    with pytest.raises(ClusterError) as caught:
        run()
    assert (str(caught.value), len(calls()), _kubeadm.CONFIG.exists()) == (error, 1, False)


def test_the_first_error_is_kept_and_the_token_is_not(kubeadm):
    kubeadm("echo 'error: slow disk'; exit 1", f"echo 'error: {TOKEN} is unknown'; exit 1")
    with pytest.raises(ClusterError, match=r"error: \$REDACTED\$ is unknown\nThe first attempt said: error: slow disk"):
        run(retries=2)


def test_one_kubeadm_runs_through_all_slices(kubeadm, root):
    calls, progress, said = kubeadm(UNTIL_TOLD), {}, ""
    while "[etcd] waiting" not in said:
        with pytest.raises(SliceOverError) as caught:
            run(Task({}, poller=hurried(progress, 0)))
        progress, said = json.loads(json.dumps(progress)), str(caught.value)
    assert _kubeadm.CONFIG.stat().st_mode & 0o777 == 0o600
    (root / "go").touch()
    for _ in range(2):
        run(Task({}, poller=hurried(progress)))
    assert len(calls()) == 1


def test_the_token_file_goes_when_nobody_watches(kubeadm, root):
    kubeadm(UNTIL_TOLD)
    with pytest.raises(SliceOverError):
        run(Task({}, poller=hurried({}, 0)))
    (root / "go").touch()
    await_idle()
    assert not _kubeadm.CONFIG.exists()


def test_a_kubeadm_that_a_killed_run_started_late_uses_up_no_retry(kubeadm):
    calls = kubeadm("true")
    _paths.RUN.mkdir(parents=True)
    lock, pauses = _kubeadm._lock(), itertools.count()

    def sleep(_):
        time.sleep(0.005)
        if next(pauses) == 5:
            lock.close()

    with lock:
        run(Task({}, poller=Poller(sleep=sleep)), retries=0)
    assert len(calls()) == 1


def test_a_kubeadm_that_hangs_is_ended(kubeadm, clock):
    kubeadm(UNTIL_TOLD)
    with pytest.raises(ClusterError, match="Gave up waiting for the join after 30 s"):
        run(Task({}, poller=clock.poller()))
    await_idle()
    assert not _kubeadm.CONFIG.exists()


@pytest.mark.parametrize(("module", "arguments"), [(kubeadm_init, INIT), (kubeadm_join, JOIN)])
def test_check_mode_on_a_blank_host(kubeadm, call, root, module, arguments):
    kubeadm("true")
    assert call(module, check_mode=True, **arguments).changed
    assert [path.name for path in root.iterdir()] == ["usr"]


@pytest.mark.parametrize("state", ["CA_CERT", "KUBELET_CONF", "ETCD_DATA"])
@pytest.mark.parametrize(("module", "arguments"), [(kubeadm_init, INIT), (kubeadm_join, JOIN)])
def test_foreign_state_is_refused_untouched(kubeadm, call, module, arguments, state):
    calls = kubeadm("true")
    write(path := getattr(_paths, state), "theirs")
    with pytest.raises(ClusterError, match="did not create"):
        call(module, **arguments)
    assert (calls(), read(path), _record.load()) == ([], "theirs", {})


def test_a_node_of_another_of_our_clusters_does_not_join(call):
    _record.update(name="n1")
    write(_paths.CA_CERT, "theirs")
    with pytest.raises(ClusterError, match="another cluster"):
        call(kubeadm_join, **JOIN)


def test_init_leaves_a_finished_node_alone(call):
    _record.update(init="finished")
    write(_paths.CA_CERT, "ours")
    task = call(kubeadm_init, **INIT)
    assert (task.changed, task.result) == (False, {"ca_cert": "ours"})


def test_the_record_is_written_before_kubeadm_runs(kubeadm, call, root):
    kubeadm(f"cat {_paths.RECORD} > record; echo '[ERROR Mem]'; exit 1")
    with pytest.raises(ClusterError, match="Mem"):
        call(kubeadm_init, poller=hurried(), **INIT)
    assert json.loads(read(root / "record"))["init"] == "unfinished"


@pytest.mark.parametrize("etcd_has_run", [False, True])
def test_a_resumed_init_starts_again_only_before_etcd_has_data(kubeadm, call, etcd_has_run):
    calls = kubeadm("echo '[ERROR Mem]'; exit 1")
    _record.update(init="unfinished")
    write(_paths.CA_CERT, "ours")
    if etcd_has_run:
        _paths.ETCD_DATA.mkdir(parents=True)
    with pytest.raises(ClusterError, match="systemctl is not installed" if etcd_has_run else "Mem"):
        call(kubeadm_init, poller=hurried(), stage="start", **INIT)
    assert (read(_paths.CA_CERT), len(calls())) == (("ours", 0) if etcd_has_run else ("", 1))


def test_a_members_certificates_are_never_discarded():
    write(_paths.CA_CERT, "ours")
    _paths.ETCD_DATA.mkdir(parents=True)
    with pytest.raises(ClusterError, match="Refusing"):
        _kubeadm.discard_unused_files()
    assert read(_paths.CA_CERT) == "ours"


def test_init_discards_nothing_under_a_kubeadm_that_still_runs(call):
    _record.update(init="unfinished")
    write(_paths.CA_CERT, "being used")
    _paths.RUN.mkdir(parents=True)
    with _kubeadm._lock(), contextlib.suppress(ClusterError):
        call(kubeadm_init, timeout=1, **INIT)
    assert read(_paths.CA_CERT) == "being used"
