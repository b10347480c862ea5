# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: images
short_description: Get the images that a node lacks
description: [Internal. Imports them from a bundle's archives, or else pulls those of a control plane.]
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.kubeadm]
options:
  archives:
    description: Each with the C(file) on the controller and the names of its C(images).
    type: list
    elements: dict
    default: []
"""

EXAMPLES = ""
RETURN = ""

from dataclasses import replace

from ..module_utils import _kubeadm
from ..module_utils._commands import attempt, run
from ..module_utils._task import Task, run_module

IMAGES = ("ctr", "--namespace=k8s.io", "images")
# The kubelet would otherwise collect an unused image that nothing can pull again.
PINNED = "--label=io.cri-containerd.pinned=pinned"


def import_archives(task: Task, present: set[str]) -> None:
    missing = [archive["file"] for archive in task.params["archives"] if not present.issuperset(archive["images"])]
    if missing and task.change("install", "images"):
        for path in task.uploaded(missing).values():
            run([*IMAGES, "import", PINNED, path])


def pull(task: Task, present: set[str]) -> None:
    config = task.params["config"]
    wanted = _kubeadm.images(config)
    if task.resumed or not wanted or not present.issuperset(wanted):
        patience = replace(_kubeadm.retrying(task.params["timeout"]), retries=3)
        _kubeadm.run(task, "the image pulls", lambda: ["config", "images", "pull"], config, patience)


def converge(task: Task) -> None:
    present = set(attempt([*IMAGES, "list", "--quiet"]).stdout.split())
    (import_archives if task.params["archives"] else pull)(task, present)


def main() -> None:
    run_module(converge, {**_kubeadm.OPTIONS, "archives": {"type": "list", "elements": "dict", "default": []}})


if __name__ == "__main__":
    main()
