# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: port_check
short_description: Fail if a firewall blocks ports between nodes
description:
  - Internal. Changes nothing. A port that refuses the connection counts as open, since nothing listens before the join.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.shared]
options:
  targets:
    description: Each with C(host), C(address), C(port), C(protocol) and C(purpose).
    type: list
    elements: dict
    required: true
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils._errors import ClusterError
from ..module_utils._ports import obstacles
from ..module_utils._task import Task, run_module


def check(task: Task) -> None:
    targets = task.params["targets"]
    problems = [
        "{port}/{protocol} on {host} ({address}), for {purpose}: ".format(**target) + obstacle
        for target, obstacle in zip(targets, obstacles(targets))
        if obstacle
    ]
    if problems:
        raise ClusterError(
            "\n".join(["These ports are blocked. Open them between the nodes; nothing was changed.", *problems])
        )


def main() -> None:
    run_module(check, {"targets": {"type": "list", "elements": "dict", "required": True}}, shared=True)


if __name__ == "__main__":
    main()
