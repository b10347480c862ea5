# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: etcd_set_aside
short_description: Stop an etcd member that has lost its data
description:
  - Internal. Whatever etcd has put in the data's place is kept among the backups. The apiserver stops until the join.
extends_documentation_fragment: [evenkeel.k8s._task]
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _etcd_data, _static_pods
from ..module_utils._task import Task, run_module


def converge(task: Task) -> None:
    if task.change("stop", "etcd"):
        _static_pods.park_apiserver(task)
        _etcd_data.set_aside(task)


def main() -> None:
    run_module(converge, {})


if __name__ == "__main__":
    main()
