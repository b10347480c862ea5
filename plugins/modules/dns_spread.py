# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: dns_spread
short_description: Have CoreDNS on two nodes, where two can host it
description: [Internal. Runs on a control plane. It deletes a ready replica only while another is ready.]
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  timeout: {description: Seconds for the whole wait., type: float, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _coredns
from ..module_utils._api import NODES, Api, is_ready, pod_path
from ..module_utils._errors import NotYetError
from ..module_utils._polling import Patience
from ..module_utils._task import Json, Task, run_module


def is_stranded(api: Api, pod: Json) -> bool:
    node = pod["spec"].get("nodeName")
    return bool(node and not is_ready(pod) and not is_ready(api.get(f"{NODES}/{node}")))


def converge(task: Task) -> None:
    api = Api()
    hosts = task.wait("the list of Nodes", lambda: [node for node in api.items(NODES) if _coredns.can_host(node)])

    def attempt() -> None:
        pods = _coredns.replicas(api)
        ready = [pod for pod in pods if is_ready(pod)]
        wanted = _coredns.wanted_replicas(api)
        if wanted <= 1 or len({pod["spec"]["nodeName"] for pod in ready}) > 1:
            return
        for pod in pods:
            # Kubernetes would wait five minutes for its node.
            if is_stranded(api, pod) and task.change("move", "a CoreDNS replica"):
                api.delete(pod_path(pod))
        if len(ready) < wanted:
            raise NotYetError(
                "; ".join(_coredns.explain(pod) for pod in pods if not is_ready(pod)) or "a replica is missing"
            )
        if task.change("move", "a CoreDNS replica"):
            api.delete(pod_path(ready[0]))
            raise NotYetError("all replicas were on one node")

    if len(hosts) > 1:
        task.wait("CoreDNS to run on two nodes", attempt, Patience(task.params["timeout"]))


def main() -> None:
    run_module(converge, {"timeout": {"type": "float", "required": True}})


if __name__ == "__main__":
    main()
