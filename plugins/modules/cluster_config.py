# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_config
short_description: Store kubeadm's configuration in the cluster
description:
  - Internal. Runs on a control plane. Later joins and upgrades read it from there.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.kubeadm]
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _kubeadm
from ..module_utils._task import Task, run_module


def upload(task: Task) -> None:
    arguments, patience = ["init", "phase", "upload-config", "kubeadm"], _kubeadm.retrying(task.params["timeout"])
    _kubeadm.run(task, "the upload of kubeadm's configuration", lambda: arguments, task.params["config"], patience)
    task.note("apply", "kubeadm's stored configuration")


def main() -> None:
    run_module(upload, _kubeadm.OPTIONS)


if __name__ == "__main__":
    main()
