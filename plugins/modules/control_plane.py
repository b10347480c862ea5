# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: control_plane
short_description: Keep this host's static pods and certificates as the configuration says
description:
  - Internal. It changes one component at a time, and puts it back if it does not come up.
  - It first concludes a change that a killed run began. With an empty O(config) it does nothing else.
  - etcd restarts only while the quorum can spare it.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  config: {description: "kubeadm's configuration.", type: list, elements: dict, required: true}
  components: {description: The static pods to compare., type: list, elements: str, default: []}
  renew: {description: Renew all certificates and kubeconfigs., type: bool, default: false}
  reissue: {description: Issue the apiserver's certificate with the names in O(config)., type: bool, default: false}
  may_restart: {description: "If not, a change is only reported.", type: bool, default: false}
"""

EXAMPLES = ""
RETURN = ""

import re
import tempfile
from pathlib import Path

from ..module_utils import _etcd, _etcd_data, _kubeadm, _pki, _record, _static_pods, _trial
from ..module_utils._errors import ClusterError
from ..module_utils._files import File, read, redact, write
from ..module_utils._paths import KUBELET_CERT, KUBELET_CONF, PKI
from ..module_utils._polling import Patience
from ..module_utils._static_pods import essence, manifest
from ..module_utils._task import Json, Task, run_module

# etcd reads its certificates at each handshake, and so does the apiserver the one that it serves.
HOLD_CERTIFICATES = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"]
QUORUM_PATIENCE = Patience(timeout=20, delay=1)


def renew(config: list[Json]) -> None:
    _kubeadm.call(["certs", "renew", "all"], config)
    # The kubelet rotates its own certificate, but not a copy that is embedded here.
    if read(KUBELET_CERT):
        write(KUBELET_CONF, re.sub(r"(client-(certificate|key))-data: \S+", rf"\1: {KUBELET_CERT}", read(KUBELET_CONF)))


def reissue(config: list[Json]) -> None:
    """kubeadm keeps a certificate that it finds, so it gets a directory with only the CA."""
    with tempfile.TemporaryDirectory(dir=PKI.parent, prefix=".") as scratch:
        for name in ("ca.crt", "ca.key"):
            Path(scratch, name).symlink_to(PKI / name)
        elsewhere = [
            {**each, "certificatesDir": scratch} if each["kind"] == "ClusterConfiguration" else each for each in config
        ]
        _kubeadm.call(["init", "phase", "certs", "apiserver"], elsewhere)
        for name, mode in (("apiserver.key", 0o600), ("apiserver.crt", 0o644)):
            write(PKI / name, read(Path(scratch, name)), mode)


def converge_certificates(task: Task) -> None:
    for option, act, restarts in (("reissue", reissue, []), ("renew", renew, HOLD_CERTIFICATES)):
        if not task.params[option] or option in task.poller.progress:
            continue
        task.poller.progress[option] = True
        for component in restarts:
            task.note("restart" if task.params["may_restart"] else "deferred", component)
        if not task.params["may_restart"]:
            task.note("due", option)
        elif task.change(option, "certificates"):
            _trial.begin(_pki.issued_files(), restarts)
            try:
                act(task.params["config"])
            except ClusterError as error:
                _trial.put_back(str(error))
            _trial.conclude(task)


def converge_manifest(task: Task, component: str, wanted: str) -> None:
    found = essence(read(manifest(component)))
    if found == essence(wanted):
        return
    if not task.params["may_restart"]:
        task.note("deferred", component)
        return
    if component == "etcd":
        name = _record.load()["name"]
        task.wait(
            "etcd to spare this member", lambda: _etcd.expect_spare(_etcd.Etcd().members(), name), QUORUM_PATIENCE
        )
    if task.change("restart", component, redact(found), redact(essence(wanted))):
        _trial.begin([manifest(component)], [component])
        File(manifest(component), wanted, 0o600).save()
        _trial.conclude(task)


def converge(task: Task) -> None:
    if task.params["may_restart"] and not task.check_mode:
        _trial.conclude(task)
    elif _trial.PENDING.exists():
        task.note("due", "an unfinished change")
    if not task.params["config"]:
        return
    if not task.check_mode:
        _etcd_data.mark()
    converge_certificates(task)
    wanted = _static_pods.render(task.params["config"]) if task.params["components"] else {}
    for component in task.params["components"]:
        converge_manifest(task, component, wanted[component])


def main() -> None:
    options = {
        "config": _kubeadm.OPTIONS["config"],
        "components": {"type": "list", "elements": "str", "default": []},
        **{name: {"type": "bool", "default": False} for name in ("renew", "reissue", "may_restart")},
    }
    run_module(converge, options)


if __name__ == "__main__":
    main()
