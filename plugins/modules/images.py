# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: images
short_description: Pull the control plane's images
description: [Internal. For a host that is about to become a control plane.]
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.kubeadm]
"""

EXAMPLES = ""
RETURN = ""

from dataclasses import replace

from ..module_utils import _kubeadm
from ..module_utils._commands import attempt
from ..module_utils._task import Task, run_module


def pull(task: Task) -> None:
    config = task.params["config"]
    wanted = _kubeadm.images(config)
    present = attempt(["ctr", "--namespace=k8s.io", "images", "list", "--quiet"]).stdout.split()
    running = task.poller.progress
    if running or not wanted or not set(wanted) <= set(present):
        patience = replace(_kubeadm.retrying(task.params["timeout"]), retries=3)
        _kubeadm.run(task, "the image pulls", lambda: ["config", "images", "pull"], config, patience)


def main() -> None:
    run_module(pull, _kubeadm.OPTIONS)


if __name__ == "__main__":
    main()
