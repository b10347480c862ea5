# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: images
short_description: Get the images that a node lacks
description: [Internal. Imports them from a bundle's archives, or else pulls those that kubeadm lists.]
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.kubeadm]
options:
  archives:
    description: Each with the C(file) on the controller and the names of its C(images).
    type: list
    elements: dict
    default: []
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from dataclasses import replace

from ..module_utils import _containerd, _kubeadm
from ..module_utils._task import Task, run_module


def import_archives(task: Task, present: set[str]) -> None:
    missing = [archive["file"] for archive in task.params["archives"] if not present.issuperset(archive["images"])]
    if missing and task.change("install", "images"):
        for path in task.uploaded(missing).values():
            _containerd.import_images(path)


def pull(task: Task, present: set[str]) -> None:
    config = task.params["config"]
    # In check mode, a blank host has no kubeadm to ask.
    if task.resumed or not present or not present.issuperset(_kubeadm.images(config)):
        patience = replace(_kubeadm.retrying(task.params["timeout"]), retries=3)
        _kubeadm.run(task, "the image pulls", lambda: ["config", "images", "pull"], config, patience)


def converge(task: Task) -> None:
    (import_archives if task.params["archives"] else pull)(task, _containerd.images())


def main() -> None:
    run_module(converge, {**_kubeadm.OPTIONS, "archives": {"type": "list", "elements": "dict", "default": []}})


if __name__ == "__main__":
    main()
