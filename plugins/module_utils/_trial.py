"""A change to the control plane that is put back unless the components come up with it."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import urlsplit

from . import _etcd, _pki, _static_pods, _systemd
from ._api import Api
from ._errors import ClusterError, NotYetError
from ._files import File, read_json, recall, remember, write_json
from ._https import trusting_anyone
from ._paths import STATE
from ._polling import Patience
from ._static_pods import manifest
from ._task import Json, Task

# On disk, so that the next slice or the next run can finish what this one began.
PENDING = STATE / "control-plane.fallback.json"
_PATIENCE = Patience(timeout=240, successes=3)
_STARTS_THAT_MEAN_A_CRASH = 3


def begin(paths: list[Path], manifests: dict[str, str]) -> None:
    """Call before changing `paths`. Then `conclude` restarts the components, with these manifests."""
    previous = [File.on_disk(path) for path in (*paths, *map(manifest, manifests))]
    logs = [str(file) for name in manifests for file in _static_pods.log_files(name)]
    remember(PENDING, previous, manifests=manifests, logs=logs, stopped=False, failure="")


def fail(reason: str) -> None:
    _update(failure=reason)


def _update(**fields: object) -> None:
    write_json(PENDING, {**read_json(PENDING), **fields})


def _ensure(file: File) -> None:
    if file != File.on_disk(file.path):
        file.save()


def _layers(trial: Json) -> list[list[str]]:
    """etcd stops last and starts first."""
    names = sorted(trial["manifests"])
    return [
        layer for layer in ([name for name in names if (name == "etcd") == first] for first in (True, False)) if layer
    ]


def _is_crashing(component: str, earlier_logs: list[str]) -> bool:
    """The kubelet numbers a pod's logs by its starts, and gives a pod with a new manifest a new directory."""
    known = {Path(log).parent for log in earlier_logs}
    starts = (int(file.stem) + 1 for file in _static_pods.log_files(component) if file.parent not in known)
    return max(starts, default=0) >= _STARTS_THAT_MEAN_A_CRASH


def _expect_up(components: list[str], earlier_logs: list[str] | None) -> None:
    running = _static_pods.processes()
    for name in components:
        if name not in running and earlier_logs is not None and _is_crashing(name, earlier_logs):
            raise ClusterError(f"{name} keeps exiting.")
    for name in components:
        if name not in running:
            raise NotYetError(f"{name} has not started yet")
        _static_pods.expect_healthy(name)


def _wait_for(task: Task, what: str, components: list[str], earlier_logs: list[str] | None) -> None:
    def attempt() -> None:
        is_overdue = task.poller.tally(what)["elapsed"] > _static_pods.KUBELET_SECONDS
        restarted = task.poller.progress.setdefault("kubelet restarted for", [])
        if is_overdue and what not in restarted and not _static_pods.processes().keys() >= set(components):
            # It then knows only the manifests that are there now.
            restarted.append(what)
            task.change("restart", "kubelet")
            _systemd.systemctl("restart", "kubelet")
        _expect_up(components, earlier_logs)

    task.wait(what, attempt, _PATIENCE)


def _expect_serving() -> None:
    api, context = Api(timeout=5), _etcd.Etcd().tls
    api.expect_ready()
    address = urlsplit(api.url)
    _pki.expect_served("apiserver", (address.hostname or "", address.port or 443), trusting_anyone())
    context.check_hostname = False
    _pki.expect_served("etcd/server", _etcd.LOCAL_ADDRESS, context)


def _try(task: Task, trial: Json) -> None:
    if not trial["stopped"]:
        for layer in reversed(_layers(trial)):
            _static_pods.stop(task, layer, gently=True)
        _update(stopped=True)
    for layer in _layers(trial):
        for name in layer:
            _ensure(File(manifest(name), trial["manifests"][name], 0o600))
        _wait_for(task, f"{', '.join(layer)} with the new settings", layer, trial["logs"])
    task.wait("the new certificates to be served", _expect_serving, _PATIENCE)


def _put_back(task: Task, trial: Json) -> None:
    for file in recall(PENDING):
        _ensure(file)
    outcome = "and it runs again."
    try:
        _wait_for(task, "the control plane with its previous settings", list(trial["manifests"]), None)
        task.wait("the previous certificates to be served", _expect_serving, _PATIENCE)
    except ClusterError as error:
        outcome = f"but: {error}"
    # Either way, or it would stand before the change that mends the cause, such as expired certificates.
    PENDING.unlink()
    raise ClusterError(f"{trial['failure']}\nIts previous settings are back, {outcome}")


def conclude(task: Task) -> None:
    trial = read_json(PENDING)
    if trial and not trial["failure"]:
        try:
            _try(task, trial)
            PENDING.unlink()
        except ClusterError as error:
            running = _static_pods.processes()
            # One that keeps exiting also runs for moments.
            down = [name for name in trial["manifests"] if name not in running or _is_crashing(name, trial["logs"])]
            fail("\n".join([str(error), *(_static_pods.last_words(name) for name in down if manifest(name).exists())]))
    if trial := read_json(PENDING):
        _put_back(task, trial)
