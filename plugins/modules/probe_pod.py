# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: probe_pod
short_description: Start a pause pod on a node, and say which DNS servers it must reach
description: [Internal. Runs on a control plane. M(evenkeel.k8s.node_settings) removes the pod.]
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.shared]
options:
  node: {description: The Node's name., type: str, required: true}
  image: {description: The pause image., type: str, required: true}
  timeout: {description: "Seconds to wait for the Node, and again for CoreDNS.", type: float, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = r"""
uid: {description: The pod's UID., returned: success, type: str}
replicas:
  description: "Addresses of CoreDNS pods: those on other nodes, if there are any."
  returned: success
  type: list
"""

from ..module_utils import _coredns, _probe
from ..module_utils._api import Api
from ..module_utils._nodes import wait_for_node
from ..module_utils._polling import Patience
from ..module_utils._task import Json, Task, run_module


def converge(task: Task) -> Json:
    api, node = Api(), task.params["node"]
    if not task.change("probe", node):
        return {}
    patience = Patience(task.params["timeout"])
    wait_for_node(task, api, node, "registered", patience)
    pod = task.wait("the probe pod", lambda: _probe.ensure(api, node, task.params["image"]))
    ready = task.wait("a CoreDNS pod to be ready", lambda: _coredns.ready_replicas(api), patience)
    # A replica on the node itself would answer although the node is cut off.
    replicas = [each for each in ready if each["spec"]["nodeName"] != node] or ready
    return {
        "uid": pod["metadata"]["uid"],
        "replicas": [address["ip"] for each in replicas for address in each["status"]["podIPs"]],
    }


def main() -> None:
    text = {"type": "str", "required": True}
    run_module(converge, {"node": text, "image": text, "timeout": {"type": "float", "required": True}}, shared=True)


if __name__ == "__main__":
    main()
