"""kubeadm. It runs in the background, so that a wait can report its phase and a lost connection cannot cut it off."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from . import _commands, _paths, _pki
from ._commands import environment, last_lines
from ._errors import ClusterError, NotYetError
from ._files import read, redact, write, write_json
from ._polling import Patience
from ._task import Json, Task

OPTIONS = {
    "config": {"type": "list", "elements": "dict", "required": True},
    "timeout": {"type": "float", "default": 600},
}
CONFIG = _paths.RUN / "kubeadm.json"
LOG = _paths.RUN / "kubeadm.log"
_LOCK = _paths.RUN / "kubeadm.lock"
_STATUS = _paths.RUN / "kubeadm.status"
# The configuration can hold a token, so it goes when kubeadm ends, whoever is still watching.
_WRAPPER = f'kubeadm "$@" --config={CONFIG}; status=$?; rm -f {CONFIG}; echo $status > {_STATUS}'

# What an earlier attempt of ours leaves for kubeadm's preflight to trip over.
_OWN_LEFTOVERS = (
    *(f"FileAvailable--etc-kubernetes-manifests-{name}.yaml" for name in _paths.STATIC_PODS),
    *(f"FileAvailable--etc-kubernetes-{name}" for name in ("kubelet.conf", "bootstrap-kubelet.conf", "pki-ca.crt")),
    *(f"Port-{port}" for port in (10250, 10257, 10259)),
)
LOCAL_PHASES = ("preflight", "certs", "kubeconfig", "etcd", "control-plane", "kubelet-start")
API_PHASES = ("upload-config", "mark-control-plane", "bootstrap-token", "kubelet-finalize", "addon")
UNUSED_PHASES = ("wait-control-plane", "upload-certs", "show-join-command")
RESUMING = f"--ignore-preflight-errors={','.join(_OWN_LEFTOVERS)}"
# CreateJob gives a pod 15 s, and the controller manager and scheduler need longer to lead again after etcd's restart.
_BEYOND_RETRY = re.compile(
    r"\[ERROR (?!ImagePull|CreateJob)|unknown flag|invalid phase name|Invalid value|already exists in the cluster"
)


def skipping(phases: Iterable[str]) -> str:
    # Naming what to leave out, not what to run, lets a newer kubeadm run the phases that it has added.
    return f"--skip-phases={','.join(phases)}"


def document(config: Sequence[Json], kind: str) -> Json:
    for each in config:
        if each.get("kind") == kind:
            return each
    raise ClusterError(f"config holds no {kind}.")


def _with_patches(document: Json, directory: Path) -> Json:
    patches = {"patches": {"directory": str(directory)}}
    return {**document, **patches} if document["kind"] in ("InitConfiguration", "JoinConfiguration") else document


def _text(config: Sequence[Json], patches: Path) -> str:
    """kubeadm's configuration file. A document of our own kind `Patch` becomes a file in `patches` instead."""
    shutil.rmtree(patches, ignore_errors=True)
    documents = [each for each in config if each.get("kind") != "Patch"]
    for each in config:
        if each.get("kind") == "Patch":
            write_json(patches / each["file"], each["patch"])
    if patches.exists():
        documents = [_with_patches(each, patches) for each in documents]
    return "".join(f"---\n{json.dumps(each, ensure_ascii=False)}\n" for each in documents)


def call(
    arguments: Sequence[str], config: Sequence[Json], program: str = "kubeadm", dry_run_into: Path | None = None
) -> str:
    """Run a command that is quick and waits for nothing."""
    with tempfile.TemporaryDirectory() as scratch:
        done = _commands.attempt(
            [program, *arguments, "--config=/dev/stdin", *(["--dry-run"] if dry_run_into else [])],
            _text(config, Path(scratch, "patches")),
            {"KUBEADM_INIT_DRYRUN_DIR": str(dry_run_into or "")},
        )
    if done.returncode:
        raise ClusterError(f"`kubeadm {' '.join(arguments)}` failed: {explain(done.stderr)}")
    return done.stdout


def images(config: Sequence[Json], program: str = "kubeadm") -> list[str]:
    return call(["config", "images", "list"], config, program).split()


def explain(output: str) -> str:
    """kubeadm's own account of a failure, without its progress lines and advice."""
    lines = [line.strip() for line in output.splitlines()]
    errors = [line for line in lines if re.match(r"error\b|\[ERROR |failed ", line)]
    return redact("\n".join(errors[-6:]) or last_lines(output, 3))[:1200]


def _lock() -> IO[str]:
    lock = _LOCK.open("a")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise NotYetError(redact(last_lines(read(LOG), 1)) or "it has printed nothing yet") from None
    return lock


def expect_idle() -> None:
    if _LOCK.exists():
        _lock().close()


def wait_for_earlier(task: Task, timeout: float) -> None:
    task.wait("kubeadm, started by an earlier run, to end", expect_idle, Patience(timeout))


def _launch(arguments: Sequence[str], config: Sequence[Json]) -> int:
    _paths.RUN.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _lock() as lock:
        _STATUS.unlink(missing_ok=True)
        write(CONFIG, _text(config, _paths.RUN / "patches"))
        write(LOG, "")
        with LOG.open("a") as log:
            return subprocess.Popen(
                ["/bin/sh", "-c", _WRAPPER, "kubeadm", *arguments],
                env=environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            ).pid


def _with_first_error(job: Json, reason: str) -> str:
    first = job.setdefault("first_error", reason)
    return reason if reason == first else f"{reason}\nThe first attempt said: {first}"


def run(
    task: Task, what: str, arguments: Callable[[], Sequence[str] | None], config: Sequence[Json], patience: Patience
) -> None:
    """Run kubeadm until it succeeds. `arguments` is asked before each attempt, and None means nothing is left to do."""
    job = task.poller.progress.setdefault(f"job: {what}", {"pid": None, "done": False})

    def attempt() -> None:
        if job["pid"] is None:
            job["seconds"] = task.poller.seconds_left
            # A killed run's module lives on for a moment, and may start one after this run has observed the host.
            wait_for_earlier(task, job["seconds"])
            wanted = arguments()
            if wanted is None or not task.change("kubeadm", what):
                return
            job["pid"] = _launch(wanted, config)
            task.poller.progress.pop(what, None)
        try:
            task.wait(what, expect_idle, Patience(job["seconds"], delay=0.05))
        except ClusterError as error:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(job["pid"], signal.SIGKILL)
            CONFIG.unlink(missing_ok=True)
            raise ClusterError(_with_first_error(job, str(error))) from error
        job["pid"] = None
        if read(_STATUS).strip() != "0":
            reason = explain(read(LOG))
            raise (ClusterError if _BEYOND_RETRY.search(reason) else NotYetError)(_with_first_error(job, reason))

    if not job["done"]:
        task.wait(f"{what} to succeed", attempt, patience)
        job["done"] = True


def retrying(timeout: float) -> Patience:
    return Patience(timeout, delay=1, backoff=2)


def discard_unused_files() -> None:
    """Remove certificates and manifests that no etcd member has used; kubeadm would keep them, even half-written."""
    if _paths.ETCD_DATA.exists():
        raise ClusterError(f"Refusing to discard the certificates of the etcd member in {_paths.ETCD_DATA.parent}.")
    for path in _pki.all_files():
        path.unlink(missing_ok=True)
    for name in _paths.STATIC_PODS:
        (_paths.MANIFESTS / f"{name}.yaml").unlink(missing_ok=True)
