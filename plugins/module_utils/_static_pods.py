"""The control plane's static pods: their manifests, their processes and their health."""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from . import _etcd, _kubeadm
from ._api import Api
from ._commands import last_lines
from ._errors import NotYetError
from ._files import read, redact, write
from ._https import expect_ok, host_port, request, trusting_anyone
from ._paths import MANIFESTS, PKI, POD_LOGS, STATE, STATIC_PODS
from ._polling import Patience
from ._task import Json, Task

# The UID of a static pod has no dashes, unlike that of a user's pod that runs the same program.
_STATIC_UID = re.compile(r"pod([0-9a-f]{32})\b")
# For the kubelet to notice and to remove the sandbox. Too little only costs a back-off.
_SANDBOX_SECONDS = 1.5
# A kubelet that has not reached the API since its start ends no pod, and starts none that would replace one.
# Any other has acted by now: it gives a pod 30 s to stop.
KUBELET_SECONDS = 50
PARKED_APISERVER = STATE / "kube-apiserver.yaml"
_HEALTH_PORTS = {"kube-controller-manager": "10257", "kube-scheduler": "10259"}
# Without it, a member that loses its data starts a second, empty cluster.
NEVER_FOUND_A_CLUSTER = {
    "kind": "Patch",
    "file": "etcd1+json.json",
    "patch": [{"op": "add", "path": "/spec/containers/0/command/-", "value": "--initial-cluster-state=existing"}],
}


class Process(NamedTuple):
    pid: int
    uid: str


def manifest(component: str) -> Path:
    return MANIFESTS / f"{component}.yaml"


def images() -> dict[str, str]:
    found = {component: re.search(r"(?m)^ +image: (\S+)", read(manifest(component))) for component in STATIC_PODS}
    return {component: match[1] for component, match in found.items() if match}


def render(config: Sequence[Json]) -> dict[str, str]:
    """The manifests that kubeadm would write."""
    with tempfile.TemporaryDirectory() as scratch:
        for phase in (["etcd", "local"], ["control-plane", "all"]):
            _kubeadm.call(["init", "phase", *phase], [*config, NEVER_FOUND_A_CLUSTER], dry_run_into=Path(scratch))
        return {component: read(next(Path(scratch).rglob(f"{component}.yaml"))) for component in STATIC_PODS}


def essence(text: str) -> str:
    """etcd reads these flags only at its first start, so they differ by how the member came."""
    return re.sub(r"(?m)^ +- --initial-cluster(-state)?=.*\n", "", text)


def processes() -> dict[str, Process]:
    by_command = {component[:15]: component for component in STATIC_PODS}
    found = {}
    for directory in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            component = by_command.get((directory / "comm").read_text().strip())
            if component and (uid := _STATIC_UID.search((directory / "cgroup").read_text())):
                found[component] = Process(int(directory.name), uid[1])
    return found


def stop(task: Task, components: Sequence[str], *, gently: bool) -> None:
    """Gently, the kubelet ends them. It would hold a changed pod back for ten seconds if the old one still ran."""
    for component in components:
        manifest(component).unlink(missing_ok=True)
    what = f"{', '.join(components)} to stop"

    def attempt() -> None:
        running = {component: process for component, process in processes().items() if component in components}
        is_kubelets_turn = gently and task.poller.tally(what)["elapsed"] < KUBELET_SECONDS
        for process in () if is_kubelets_turn else running.values():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)
        if running:
            raise NotYetError(f"{', '.join(running)} still runs")

    task.wait(what, attempt, Patience(90))
    if gently:
        time.sleep(_SANDBOX_SECONDS)


def park_apiserver(task: Task) -> None:
    """Without its etcd it would keep its clients waiting, and the kubelet, which has to start that etcd."""
    if text := read(manifest("kube-apiserver")):
        write(PARKED_APISERVER, text)
    stop(task, ["kube-apiserver"], gently=False)


def unpark_apiserver() -> None:
    if PARKED_APISERVER.exists() and not manifest("kube-apiserver").exists():
        write(manifest("kube-apiserver"), read(PARKED_APISERVER))
    PARKED_APISERVER.unlink(missing_ok=True)


def expect_healthy(component: str) -> None:
    if component == "etcd":
        _etcd.expect_healthy()
    elif component == "kube-apiserver":
        Api(timeout=5).expect_ready()
    else:
        flags = dict(re.findall(r"- --(bind-address|secure-port)=(\S+)", read(manifest(component))))
        address = host_port(flags["bind-address"], int(flags.get("secure-port", _HEALTH_PORTS[component])))
        expect_ok(f"https://{address}/healthz", trusting_anyone(), 3)


def expect_current() -> None:
    """Passes once the pods that this kubelet wants are the ones that run. A new kubelet replaces them all."""
    context = trusting_anyone()
    context.load_cert_chain(PKI / "apiserver-kubelet-client.crt", PKI / "apiserver-kubelet-client.key")
    response = request("https://127.0.0.1:10250/pods", context, 5)
    if not response.body.startswith(b'{"kind":"PodList"'):
        raise NotYetError(f"the kubelet does not list its pods: status {response.status}")
    wanted, running = {pod["metadata"]["uid"] for pod in json.loads(response.body)["items"] or ()}, processes()
    for component in STATIC_PODS:
        if component not in running or running[component].uid not in wanted:
            raise NotYetError(f"the kubelet has yet to start its own {component}")
        expect_healthy(component)


def log_files(component: str) -> list[Path]:
    """One for each start of the container, the newest last."""
    files = POD_LOGS.glob(f"kube-system_{component}-*/{component}/*.log")
    with contextlib.suppress(FileNotFoundError):
        return sorted(files, key=lambda file: file.stat().st_mtime)
    return []


def last_words(component: str) -> str:
    """The newest log may be of a start that has only just begun."""
    logs = (read(file) for file in reversed(log_files(component)))
    return redact(last_lines(next(filter(None, logs), ""), 3))[-600:]
