"""A change to the control plane that is put back unless the components come up with it."""

from __future__ import annotations

import signal
import time
from pathlib import Path
from urllib.parse import urlsplit

from . import _etcd, _pki, _static_pods
from ._api import Api
from ._errors import ClusterError, NotYetError
from ._files import File, read_json, recall, remember, write_json
from ._https import trusting_anyone
from ._paths import STATE
from ._polling import Patience
from ._task import Json, Task

# On disk, so that the next slice or the next run can finish what this one began.
PENDING = STATE / "control-plane.fallback.json"
_PATIENCE = Patience(timeout=240, successes=3)
_GRACE_SECONDS = 30
_STARTS_THAT_MEAN_A_CRASH = 3


def _starts(component: str) -> list[str]:
    return [str(file) for file in _static_pods.log_files(component)]


def _before(components: list[str]) -> Json:
    running = _static_pods.processes()
    return {
        "began": time.time(),
        "old": {name: running[name].pid if name in running else None for name in components},
        "starts": {name: _starts(name) for name in components},
    }


def begin(paths: list[Path], restarts: list[str]) -> None:
    """Call before changing `paths`, and `conclude` after."""
    remember(PENDING, [File.on_disk(path) for path in paths], failure="", **_before(restarts))


def _is_crashing(component: str, earlier: list[str]) -> bool:
    """A log file is named after the number of its start, and a changed manifest gets a new directory."""
    known = {Path(file).parent for file in earlier}
    return any(
        file.parent not in known and int(file.stem) + 1 >= _STARTS_THAT_MEAN_A_CRASH
        for file in _static_pods.log_files(component)
    )


def _expect_restarted(task: Task, trial: Json) -> None:
    running = _static_pods.processes()
    lingering = {name: process for name, process in running.items() if process.pid == trial["old"].get(name)}
    rewritten = {file.path for file in recall(PENDING) if file != File.on_disk(file.path)}
    for name, process in lingering.items():
        # The kubelet replaces a pod whose manifest has changed. A second SIGTERM would cut a shutdown short.
        if _static_pods.manifest(name) not in rewritten and f"told {process.pid}" not in task.poller.progress:
            task.poller.progress[f"told {process.pid}"] = True
            _static_pods.send(process, signal.SIGTERM)
        elif time.time() > trial["began"] + _GRACE_SECONDS:
            _static_pods.send(process, signal.SIGKILL)
    for name in trial["old"]:
        if not trial["failure"] and name not in running and _is_crashing(name, trial["starts"][name]):
            raise ClusterError(f"{name} keeps exiting.")
        if name in lingering or name not in running:
            raise NotYetError(f"{name} has not {'stopped' if name in lingering else 'started'} yet")
        _static_pods.expect_healthy(name)


def _expect_serving() -> None:
    api = urlsplit(Api().url)
    _pki.expect_served("apiserver", (api.hostname or "", api.port or 443), trusting_anyone())
    context = _etcd.Etcd().tls
    context.check_hostname = False
    _pki.expect_served("etcd/server", _etcd.LOCAL_ADDRESS, context)
    _static_pods.expect_healthy("kube-apiserver")


def _prove(task: Task, trial: Json) -> None:
    def attempt() -> None:
        _expect_restarted(task, trial)
        _expect_serving()

    settings = "previous" if trial["failure"] else "new"
    task.wait(f"{', '.join(trial['old']) or 'kube-apiserver'} with the {settings} settings", attempt, _PATIENCE)


def put_back(failure: str) -> None:
    trial = read_json(PENDING)
    write_json(PENDING, {**trial, **_before([]), "old": dict.fromkeys(trial["old"]), "failure": failure})
    for file in recall(PENDING):
        if file != File.on_disk(file.path):
            file.save()


def conclude(task: Task) -> None:
    trial = read_json(PENDING)
    if trial and not trial["failure"]:
        try:
            _prove(task, trial)
        except ClusterError as error:
            put_back("\n".join([str(error), *map(_static_pods.last_words, trial["old"])]))
            trial = read_json(PENDING)
    if trial and trial["failure"]:
        # Again, in case a killed run got no further than the note.
        put_back(trial["failure"])
        try:
            _prove(task, trial)
        except ClusterError as error:
            raise ClusterError(f"{trial['failure']}\nIts previous settings are back, but: {error}") from error
        PENDING.unlink()
        raise ClusterError(f"{trial['failure']}\nIts previous settings are back, and it runs again.")
    PENDING.unlink(missing_ok=True)
