# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: node_settings
short_description: Admit a Node, with our labels and taints
description:
  - Internal. Runs on a control plane. One patch sets them and lifts the start-up taint; the probe pod goes first.
  - Labels and taints that an earlier run set are removed when no longer listed. No others are.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.shared]
options:
  name: {description: The Node's name., type: str, required: true}
  labels: {description: Its labels., type: dict, required: true}
  taints: {description: Its taints., type: list, elements: dict, required: true}
  annotations: {description: Its annotations., type: dict, required: true}
  timeout: {description: Seconds to wait for the Node to register., type: float, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _probe
from ..module_utils._api import NODES, Api
from ..module_utils._nodes import describe_taints, expect_state, settings_patch, wait_for_node
from ..module_utils._polling import Patience
from ..module_utils._task import Json, Task, run_module


def describe(labels: Json, taints: list[Json]) -> str:
    lines = [f"label {name}={value}" for name, value in sorted(labels.items()) if value is not None]
    return "".join(f"{line}\n" for line in lines + [f"taint {taint}" for taint in describe_taints(taints)])


def converge(task: Task) -> None:
    api, name = Api(), task.params["name"]

    def attempt() -> None:
        node = api.get(f"{NODES}/{name}")
        expect_state(node, "registered")
        patch = settings_patch(node, task.params["labels"], task.params["taints"], task.params["annotations"])
        if not task.check_mode:
            _probe.remove(api, name)
        if not patch:
            return
        labels = node["metadata"].get("labels", {})
        before = describe(labels, node["spec"].get("taints", []))
        after = describe({**labels, **patch["metadata"]["labels"]}, patch["spec"]["taints"])
        if task.change("node", name, before, after):
            api.patch(f"{NODES}/{name}", patch)

    wait_for_node(task, api, name, "registered", Patience(task.params["timeout"]))
    task.wait(f"the labels and taints of {name}", attempt)
    task.note("admitted", name)


def main() -> None:
    mapping = {"type": "dict", "required": True}
    options = {
        "name": {"type": "str", "required": True},
        "labels": mapping,
        "taints": {"type": "list", "elements": "dict", "required": True},
        "annotations": mapping,
        "timeout": {"type": "float", "required": True},
    }
    run_module(converge, options, shared=True)


if __name__ == "__main__":
    main()
