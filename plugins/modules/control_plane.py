# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: control_plane
short_description: Keep this host's static pods and certificates as the configuration says
description:
  - Internal. It restarts what has changed, and puts all of it back if something does not come up.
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

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

import re
import tempfile
from pathlib import Path

from ..module_utils import _etcd, _etcd_data, _kubeadm, _pki, _record, _static_pods, _trial
from ..module_utils._errors import ClusterError
from ..module_utils._files import read, redact, write
from ..module_utils._paths import KUBELET_CERT, KUBELET_CONF, PKI, STATIC_PODS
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


CERTIFICATE_CHANGES = {"reissue": reissue, "renew": renew}


def restarts(task: Task) -> dict[str, str]:
    """The components that must restart, each with the manifest to start from."""
    wanted = _static_pods.render(task.params["config"]) if task.params["components"] else {}
    found = {component: read(manifest(component)) for component in STATIC_PODS}
    changed = {
        name: wanted[name] for name in task.params["components"] if essence(wanted[name]) != essence(found[name])
    }
    # An apiserver without its etcd would keep its clients waiting, where a stopped one sends them to another.
    along = HOLD_CERTIFICATES if task.params["renew"] else ["kube-apiserver"] * ("etcd" in changed)
    return {**{name: found[name] for name in along}, **changed}


def expect_spare() -> None:
    _etcd.expect_spare(_etcd.Etcd().members(), _record.load()["name"])


def change(task: Task, certificates: list[str], manifests: dict[str, str]) -> None:
    if "etcd" in manifests:
        task.wait("etcd to spare this member", expect_spare, QUORUM_PATIENCE)
    for name in certificates:
        task.change(name, "certificates")
    for name, text in manifests.items():
        task.change("restart", name, redact(essence(read(manifest(name)))), redact(essence(text)))
    if task.check_mode:
        return
    task.poller.progress["begun"] = True
    _trial.begin(_pki.issued_files() if certificates else [], manifests)
    try:
        for name in certificates:
            CERTIFICATE_CHANGES[name](task.params["config"])
    except ClusterError as error:
        _trial.fail(str(error))
    _trial.conclude(task)


def converge(task: Task) -> None:
    if task.params["may_restart"] and not task.check_mode:
        _trial.conclude(task)
    elif _trial.PENDING.exists():
        task.note("due", "an unfinished change")
    if not task.params["config"] or "begun" in task.poller.progress:
        return
    if not task.check_mode:
        _etcd_data.mark()
    certificates, manifests = [name for name in CERTIFICATE_CHANGES if task.params[name]], restarts(task)
    if not task.params["may_restart"]:
        for kind, names in (("due", certificates), ("deferred", list(manifests))):
            for name in names:
                task.note(kind, name)
    elif certificates or manifests:
        change(task, certificates, manifests)


def main() -> None:
    options = {
        "config": _kubeadm.OPTIONS["config"],
        "components": {"type": "list", "elements": "str", "default": []},
        **{name: {"type": "bool", "default": False} for name in ("renew", "reissue", "may_restart")},
    }
    run_module(converge, options)


if __name__ == "__main__":
    main()
