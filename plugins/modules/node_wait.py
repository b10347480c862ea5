# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: node_wait
short_description: Wait for a Node of an exact name
description:
  - Runs on a control plane, and asks that host's own apiserver. It changes nothing, and waits in check mode too.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  name:
    description: The Node's name, which need not be its hostname. It is read in lower case.
    type: str
    required: true
  state:
    description:
      - V(registered) needs the Node to exist.
      - V(ready) also needs it Ready, with its network not marked unavailable.
    type: str
    choices: [registered, ready]
    default: ready
  timeout: {description: Seconds for the whole wait., type: float, default: 300}
"""

EXAMPLES = r"""
- name: Wait for the worker to register
  evenkeel.k8s.node_wait:
    name: w1
    state: registered
  delegate_to: cp1
"""

RETURN = r"""
attempts: {description: Attempts made., returned: always, type: int}
elapsed: {description: Seconds spent., returned: always, type: float}
"""

from ..module_utils._api import Api
from ..module_utils._nodes import wait_for_node
from ..module_utils._polling import Patience
from ..module_utils._task import Json, Task, run_module


def wait(task: Task) -> Json:
    return wait_for_node(
        task, Api(), task.params["name"].lower(), task.params["state"], Patience(task.params["timeout"])
    )


def main() -> None:
    options = {
        "name": {"type": "str", "required": True},
        "state": {"type": "str", "choices": ["registered", "ready"], "default": "ready"},
        "timeout": {"type": "float", "default": 300},
    }
    run_module(wait, options)


if __name__ == "__main__":
    main()
