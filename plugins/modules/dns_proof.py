# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: dns_proof
short_description: Wait until a pod on this node gets answers from cluster DNS
description: [Internal. Changes nothing. It asks from inside the pod's network namespace, so it needs no other image.]
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  uid: {description: The UID of a pod on this node., type: str, required: true}
  name: {description: The name to resolve., type: str, required: true}
  service: {description: The address of the DNS Service., type: str, required: true}
  replicas:
    description: Addresses of CoreDNS pods. One of each family must answer.
    type: list
    elements: str
    required: true
  timeout: {description: Seconds for the whole wait., type: float, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = r"""
proven: {description: Always true., returned: success, type: bool}
"""

from ..module_utils import _dns
from ..module_utils._polling import Patience
from ..module_utils._task import Json, Task, run_module


def prove(task: Task) -> Json:
    service, replicas = task.params["service"], task.params["replicas"]

    def attempt() -> None:
        answered = _dns.answering(_dns.pod_namespace(task.params["uid"]), [service, *replicas], task.params["name"])
        _dns.expect_proof(answered, service, replicas)

    task.wait("a pod on this node to reach cluster DNS", attempt, Patience(task.params["timeout"], delay=0.1))
    return {"proven": True}


def main() -> None:
    text = {"type": "str", "required": True}
    lists = {"replicas": {"type": "list", "elements": "str", "required": True}}
    run_module(
        prove, {"uid": text, "name": text, "service": text, **lists, "timeout": {"type": "float", "required": True}}
    )


if __name__ == "__main__":
    main()
