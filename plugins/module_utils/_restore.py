"""The stages of a restore on one control plane."""

from __future__ import annotations

import shutil
from pathlib import Path

from . import _containerd, _etcd_data, _kubeadm, _pki, _record, _static_pods, _systemd, _trial
from ._api import Api
from ._archive import BACKUP, SNAPSHOT
from ._files import flush, read, write
from ._https import host_port
from ._join import kubelet_has_joined
from ._paths import ETCD_DATA, KUBERNETES, PKI, STATIC_PODS
from ._polling import Patience
from ._task import Task

# Beside the data, so that a rename puts it in place.
_WORK = ETCD_DATA.with_name("restoring")
# Far above any revision that a watcher has seen, so that each one lists again.
_REVISION_BUMP = 1_000_000_000


def restorer(image: str) -> str:
    """Kubernetes' images of etcd 3.5 lack etcdutl, and from 3.6 etcdctl cannot restore."""
    return "etcdctl" if image.rpartition(":")[2].lstrip("v").startswith("3.5.") else "etcdutl"


def unpack(task: Task) -> None:
    params = task.params
    upload = Path(task.uploaded([params["file"]])[params["file"]])
    name = _kubeadm.document(params["config"], "InitConfiguration")["nodeRegistration"]["name"]
    urls = {member: f"https://{host_port(address, 2380)}" for member, address in params["peers"].items()}
    shutil.rmtree(_WORK, ignore_errors=True)
    ETCD_DATA.parent.mkdir(mode=0o700, exist_ok=True)
    BACKUP.unpack(upload, _WORK)
    upload.unlink()
    image = next(each for each in _kubeadm.images(params["config"]) if "/etcd:" in each)
    flags = {
        "data-dir": _WORK / "data",
        "name": name,
        "initial-cluster": ",".join(f"{member}={url}" for member, url in urls.items()),
        "initial-advertise-peer-urls": urls[name],
        "initial-cluster-token": params["cluster_id"],
        "bump-revision": _REVISION_BUMP,
        "mark-compacted": "true",
    }
    command = [restorer(image), "snapshot", "restore", str(_WORK / SNAPSHOT)]
    _containerd.run_once(
        image, [_containerd.bind(_WORK)], command + [f"--{flag}={each}" for flag, each in flags.items()]
    )
    (_WORK / SNAPSHOT).unlink()
    flush(_WORK)


def stop(task: Task) -> None:
    if not _record.kubernetes_state():
        node = _kubeadm.document(task.params["config"], "InitConfiguration")
        _record.claim(node["nodeRegistration"], node["localAPIEndpoint"], founder=False)
    _record.update(restoring=True, init=None)
    _trial.PENDING.unlink(missing_ok=True)
    # Or it would start again what it has not yet seen go.
    _systemd.systemctl("stop", "kubelet")
    _static_pods.stop(task, STATIC_PODS, gently=False)


def _swap_data(task: Task) -> None:
    _etcd_data.set_aside(task)
    # They may have expired, or be half-written. All are issued again from the backup's authorities.
    for path in _pki.issued_files():
        if path.name != "kubelet.conf" or not kubelet_has_joined():
            path.unlink(missing_ok=True)
    for name in _pki.SHARED:
        write(PKI / name, read(_WORK / "pki" / name), 0o600 if name.endswith(".key") else 0o644)
    (_WORK / "data/member").rename(ETCD_DATA)
    _etcd_data.mark()
    shutil.rmtree(_WORK)


def start(task: Task) -> None:
    config, timeout = [*task.params["config"], _static_pods.NEVER_FOUND_A_CLUSTER], task.params["timeout"]

    def run_phases(what: str, *phases: str) -> None:
        every = _kubeadm.LOCAL_PHASES + _kubeadm.API_PHASES + _kubeadm.UNUSED_PHASES
        # A kubelet.conf that names the kubelet's own certificate is not one that this phase accepts.
        kept = ["kubeconfig/kubelet"] if kubelet_has_joined() else []
        arguments = ["init", _kubeadm.skipping([*(phase for phase in every if phase not in phases), *kept])]
        _kubeadm.run(task, what, lambda: arguments, config, _kubeadm.retrying(timeout))

    if _WORK.exists():
        _swap_data(task)
    run_phases("the control plane's files", "certs", "kubeconfig", "etcd", "control-plane", "kubelet-start")
    flush(KUBERNETES)
    _systemd.systemctl("start", "--no-block", "kubelet")
    task.wait("the local apiserver", Api(timeout=5).expect_ready, Patience(timeout))
    run_phases("the control plane's Node", "mark-control-plane", "kubelet-finalize")
    _record.update(restoring=False)
