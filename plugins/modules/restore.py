# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: restore
short_description: Make this control plane a member of the cluster in a backup
description:
  - Internal. Each stage must have ended on all control planes before the next begins on any.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.kubeadm]
options:
  stage:
    description:
      - V(unpack) builds the new etcd data beside the old, and disturbs nothing.
      - V(stop) stops the control plane. V(start) keeps the old data among the backups, and starts on the new.
    type: str
    choices: [unpack, stop, start]
    required: true
  file: {description: The backup on the controller., type: str, required: true}
  peers: {description: The address of each etcd member by its name., type: dict, required: true}
  cluster_id: {description: "A name for this restoration, which keeps old members out.", type: str, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _kubeadm, _restore
from ..module_utils._task import Task, run_module

STAGES = {"unpack": _restore.unpack, "stop": _restore.stop, "start": _restore.start}


def restore(task: Task) -> None:
    if task.change("restore", task.params["stage"]):
        STAGES[task.params["stage"]](task)


def main() -> None:
    text = {"type": "str", "required": True}
    own = {
        "stage": {**text, "choices": list(STAGES)},
        "file": text,
        "peers": {**text, "type": "dict"},
        "cluster_id": text,
    }
    run_module(restore, {**_kubeadm.OPTIONS, **own})


if __name__ == "__main__":
    main()
