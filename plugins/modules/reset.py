# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: reset
short_description: Remove what the collection and Kubernetes made on this host
description:
  - Internal. It refuses Kubernetes state that the collection did not create.
  - containerd stays if it has other users. Backups stay.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  pod_ranges: {description: The routes into these ranges are removed., type: list, elements: str, required: true}
  storage_dir: {description: Where containerd keeps its data., type: str, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

import contextlib
import math
from pathlib import Path

from ..module_utils import _containerd, _mounts, _paths, _pki, _pod_network, _record, _releases, _static_pods, _systemd
from ..module_utils._commands import attempt
from ..module_utils._files import read_json, write_json
from ..module_utils._task import Task, run_module

RUNTIME = ("containerd", "runc", "cni")
KUBELET_DIRECTORY = _paths.KUBELET_CONFIG.parent
CONTAINERD_STATE = Path("/run/containerd")
OTHER_FILES = (
    *(_paths.MODULES_FILE, _paths.SYSCTL_FILE, _paths.NETWORK_MANAGER_FILE),
    *(_paths.KUBERNETES / "tmp", _paths.POD_LOGS, Path("/var/log/containers"), Path("/etc/evenkeel"), _paths.RUN),
)


def remove_service(name: str) -> None:
    owned = read_json(_paths.STATE / f"{name}.files.json")
    if owned and _systemd.inspect(name).exists:
        _systemd.systemctl("disable", "--now", name)
    for path in map(Path, owned):
        path.unlink(missing_ok=True)
        if path.parent != _paths.UNITS:
            with contextlib.suppress(OSError):
                path.parent.rmdir()
    for path in _paths.STATE.glob(f"{name}.*"):
        path.unlink()


def remove_pods(task: Task) -> None:
    for verb in (["kill", "--signal=KILL"], ["stop"]):
        attempt(["systemctl", *verb, "kubepods.slice"])
    attempt(["systemctl", "start", "containerd"])
    _containerd.remove_containers()
    for name in ("pods", "plugins"):
        _mounts.unmount_below(KUBELET_DIRECTORY / name)
    _pod_network.remove(task.params["pod_ranges"], _record.load().get("since", math.inf))


def remove_runtime(storage: Path) -> None:
    remove_service("containerd")
    _mounts.unmount_below(CONTAINERD_STATE)
    for path in (*storage.glob("io.containerd.*"), storage / "tmpmounts", CONTAINERD_STATE):
        _mounts.remove(path)


def remove_programs(keep: tuple[str, ...]) -> None:
    installed = _releases.installed()
    for name in installed.keys() - set(keep):
        for path in installed.pop(name)["files"]:
            Path(path).unlink(missing_ok=True)
    write_json(_paths.RELEASES, installed)


def reset(task: Task) -> None:
    _record.refuse_foreign()
    if not (_record.load() or _releases.installed()) or not task.change("reset", "host"):
        return
    for name in ("kubelet", "evenkeel-haproxy"):
        remove_service(name)
    remove_pods(task)
    # The CA is the host's identity, so it goes after all that it vouches for.
    manifests = map(_static_pods.manifest, _paths.STATIC_PODS)
    for path in (*manifests, _paths.ETCD_DATA.parent, KUBELET_DIRECTORY, *OTHER_FILES, *_pki.all_files()):
        _mounts.remove(path)
    storage = Path(task.params["storage_dir"])
    shared = any(storage.glob("io.containerd.*")) and not _containerd.is_ours_alone()
    if shared:
        _containerd.remove_images()
        # It remembers the pods until it starts again. Other containers run on.
        attempt(["systemctl", "try-restart", "containerd"])
        task.note("shared", "containerd")
    else:
        remove_runtime(storage)
    remove_programs(keep=RUNTIME if shared else ())
    _systemd.systemctl("daemon-reload")
    for path in list(_paths.STATE.iterdir()) if shared else [_paths.STATE]:
        if path != _paths.RELEASES and not path.name.startswith("containerd."):
            _mounts.remove(path)


def main() -> None:
    options = {
        "pod_ranges": {"type": "list", "elements": "str", "required": True},
        "storage_dir": {"type": "str", "required": True},
    }
    run_module(reset, options)


if __name__ == "__main__":
    main()
