# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: forget
short_description: Remove what the cluster remembers of hosts that were wiped
description: [Internal. Runs on a control plane. It refuses an etcd member that votes and answers.]
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  nodes: {description: Names of Nodes., type: list, elements: str, required: true}
  members: {description: IDs of etcd members., type: list, elements: str, required: true}
"""

EXAMPLES = ""
RETURN = ""

from functools import partial

from ..module_utils._api import NODES, Api
from ..module_utils._errors import ClusterError
from ..module_utils._etcd import Etcd
from ..module_utils._task import Task, run_module


def remove_members(task: Task) -> None:
    etcd = Etcd()
    for member in etcd.members():
        if member["id"] not in task.params["members"]:
            continue
        if member["alive"] and not member["learner"]:
            raise ClusterError(f"The etcd member {member['name']} at {member['address']} is alive, so it stays.")
        if task.change("forget", f"the etcd member at {member['address']}"):
            etcd.remove(member["id"])


def remove_node(task: Task, api: Api, name: str) -> None:
    if api.get(f"{NODES}/{name}") and task.change("forget", f"the old Node {name}"):
        api.delete(f"{NODES}/{name}")
        # Pods that were bound to the old Node would start on the new one before its network is proven.
        for pod in api.items(f"/api/v1/pods?fieldSelector=spec.nodeName%3D{name}"):
            api.delete("/api/v1/namespaces/{namespace}/pods/{name}?gracePeriodSeconds=0".format(**pod["metadata"]))


def converge(task: Task) -> None:
    api = Api()
    if task.params["members"]:
        task.wait("the removal of stale etcd members", lambda: remove_members(task))
    for name in task.params["nodes"]:
        task.wait(f"the removal of the old Node {name}", partial(remove_node, task, api, name))


def main() -> None:
    run_module(converge, {name: {"type": "list", "elements": "str", "required": True} for name in ("nodes", "members")})


if __name__ == "__main__":
    main()
