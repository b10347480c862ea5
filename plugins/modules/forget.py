# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: forget
short_description: Remove Nodes and etcd members from the cluster
description:
  - Internal. Runs on a control plane. It refuses to remove a member that the quorum needs, and verifies each removal.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  nodes: {description: Names of Nodes., type: list, elements: str, default: []}
  members: {description: IDs of etcd members., type: list, elements: str, default: []}
  living: {description: Whether a member that votes and answers may be removed., type: bool, default: false}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from functools import partial

from ..module_utils._api import NODES, Api, pod_path
from ..module_utils._errors import ClusterError, NotYetError
from ..module_utils._etcd import Etcd, has_quorum_without
from ..module_utils._task import Task, run_module


def remove_member(task: Task, member_id: str) -> None:
    etcd = Etcd()
    members = {member["id"]: member for member in etcd.members()}
    if not (member := members.pop(member_id, None)):
        return
    title = f"the etcd member at {member['address']}"
    if member["alive"] and not member["learner"] and not task.params["living"] and not task.check_mode:
        raise ClusterError(f"{title.capitalize()} is alive, so it stays.")
    if not has_quorum_without(list(members.values()), [], removed=True):
        raise NotYetError(f"without {title}, too few of the others answer for a quorum")
    if task.change("forget", title):
        etcd.step_down(list(members.values()), member)
        etcd.remove(member_id)
        raise NotYetError("etcd still lists it")


def remove_node(task: Task, api: Api, name: str) -> None:
    if api.get(f"{NODES}/{name}") and task.change("forget", f"the Node {name}"):
        api.delete(f"{NODES}/{name}")
    # Pods that were bound to it would start on a new Node of that name before its network is proven.
    for pod in [] if task.check_mode else api.pods_on(name):
        api.delete(f"{pod_path(pod)}?gracePeriodSeconds=0")


def converge(task: Task) -> None:
    api = Api()
    for member_id in task.params["members"]:
        task.wait(f"the removal of etcd member {int(member_id):x}", partial(remove_member, task, member_id))
    for name in task.params["nodes"]:
        task.wait(f"the removal of the Node {name}", partial(remove_node, task, api, name))


def main() -> None:
    lists = {name: {"type": "list", "elements": "str", "default": []} for name in ("nodes", "members")}
    run_module(converge, {**lists, "living": {"type": "bool", "default": False}})


if __name__ == "__main__":
    main()
