# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: kubeadm_upgrade
short_description: Move this node to the installed kubeadm's version
description:
  - Internal. The first control plane runs C(kubeadm upgrade apply), and every other node C(kubeadm upgrade node).
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.kubeadm]
options:
  stage:
    description: V(settle) waits until a control plane's new kubelet has replaced the static pods.
    type: str
    choices: [upgrade, settle]
    default: upgrade
  renew_with: {description: The configuration for a control plane's renewals., type: list, elements: dict}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

import re

from ..module_utils import _kubeadm, _record, _static_pods, _systemd
from ..module_utils._api import Api
from ..module_utils._files import read, write
from ..module_utils._paths import KUBELET_FLAGS
from ..module_utils._polling import Patience
from ..module_utils._task import Task, run_module


def arguments(version: str) -> list[str]:
    if _record.load()["api_url"]:
        stored = Api().config_map("kubeadm-config")["ClusterConfiguration"]
        if f"kubernetesVersion: {version}" not in stored.splitlines():
            return ["upgrade", "apply", "--yes"]
    return ["upgrade", "node"]


def prepare_control_plane(task: Task) -> None:
    if not task.params["renew_with"] or task.check_mode or "prepared" in task.poller.progress:
        return
    # kubeadm renews a component's certificates only when it replaces that component.
    _kubeadm.call(["certs", "renew", "all"], task.params["renew_with"])
    # Since etcd's restart it backs off from the apiserver, which would make kubeadm wait a minute longer.
    _systemd.systemctl("restart", "kubelet")
    task.poller.progress["prepared"] = True


def upgrade(task: Task) -> None:
    config, timeout = task.params["config"], task.params["timeout"]
    if task.params["stage"] == "settle":
        task.wait("the new kubelet's static pods", _static_pods.expect_current, Patience(timeout, 0.5, successes=3))
        return
    version = _kubeadm.document(config, "UpgradeConfiguration")["apply"]["kubernetesVersion"]
    # Each attempt restarts the control plane, so a failure gets few more.
    patience = Patience(timeout, delay=5, retries=2)

    def begin() -> list[str]:
        prepare_control_plane(task)
        return arguments(version)

    _kubeadm.run(task, "kubeadm upgrade", begin, config, patience)
    if not task.check_mode:
        # The kubelet has ignored this flag since 1.27, and refuses it from 1.35.
        write(KUBELET_FLAGS, re.sub(r' ?--pod-infra-container-image=[^\s"]+', "", read(KUBELET_FLAGS)), 0o644)


def main() -> None:
    stage = {"type": "str", "choices": ["upgrade", "settle"], "default": "upgrade"}
    run_module(upgrade, {**_kubeadm.OPTIONS, "stage": stage, "renew_with": {"type": "list", "elements": "dict"}})


if __name__ == "__main__":
    main()
