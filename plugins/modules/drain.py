# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: drain
short_description: Take a Node out of service, or put it back
description:
  - Internal. Runs on a control plane. Evictions respect disruption budgets.
  - A failed drain undoes the cordon that it made. Someone else's cordon always stays.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  name: {description: The Node's name., type: str, required: true}
  state:
    description: V(leaving) is V(drained) for a Node that will be deleted, and does not wait for one that is dead.
    type: str
    choices: [drained, leaving, in_service]
    required: true
  timeout: {description: Seconds for the whole drain., type: float, default: 360}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _probe
from ..module_utils._api import Api
from ..module_utils._drain import Drain, put_back
from ..module_utils._task import Task, run_module


def converge(task: Task) -> None:
    api, name, state = Api(), task.params["name"], task.params["state"]
    if not task.change(state, name):
        return
    if state == "in_service":
        task.wait("the removal of the probe pod", lambda: _probe.remove(api, name))
        task.wait(f"the return of {name}", lambda: put_back(api, name))
    else:
        Drain(task, api, name, for_good=state == "leaving").run(task.params["timeout"])


def main() -> None:
    options = {
        "name": {"type": "str", "required": True},
        "state": {"type": "str", "choices": ["drained", "leaving", "in_service"], "required": True},
        "timeout": {"type": "float", "default": 360},
    }
    run_module(converge, options)


if __name__ == "__main__":
    main()
