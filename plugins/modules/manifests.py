# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: manifests
short_description: Apply Kubernetes objects server-side, if that would change them
description: [Internal. Runs on a control plane. Its diff names objects only, since they can hold secrets.]
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  objects: {description: The objects., type: list, elements: dict, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils._api import Api
from ..module_utils._kubectl import Kubectl
from ..module_utils._task import Task, run_module


def converge(task: Task) -> None:
    kubectl, objects = Kubectl(Api().url), task.params["objects"]

    def attempt() -> None:
        outdated = kubectl.outdated(objects)
        if outdated and task.change(
            "apply", "the pod network's manifests", after="".join(f"{name}\n" for name in outdated)
        ):
            kubectl.apply(objects)

    # A custom resource is refused until its definition is established, so a failure is worth another try.
    task.wait("the manifests to apply", attempt)


def main() -> None:
    run_module(converge, {"objects": {"type": "list", "elements": "dict", "required": True}})


if __name__ == "__main__":
    main()
