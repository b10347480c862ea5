# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: pod_network
short_description: Get the objects of Calico or Flannel, adapted to the cluster
description:
  - Internal. The module downloads the maker's manifest on a control plane; its action plugin adapts it.
  - The host keeps a copy, except in check mode. That copy is no change to the cluster, so none is reported.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.proxy]
options:
  name: {description: Names the copy. Set by the action plugin., type: str, required: true}
  url: {description: Where the manifest is. Set by the action plugin., type: str, required: true}
  refresh: {description: Ignore the copy. Set by the action plugin., type: bool, default: false}
  ca_file: {description: A CA file on the host to trust beside the system's., type: str}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _downloads
from ..module_utils._files import read, write
from ..module_utils._paths import STATE
from ..module_utils._task import Json, Task, run_module

COPIES = STATE / "networks"


def fetch(task: Task) -> Json:
    url, copy = task.params["url"], COPIES / f"{task.params['name']}.yaml"
    kept = "" if task.params["refresh"] else read(copy)
    if kept:
        return {"manifest": kept, "downloaded": False}
    downloader = _downloads.Downloader(task.params["proxy"], task.params["ca_file"], [url])
    manifest = task.wait("the pod network's manifest", lambda: downloader.text(url), _downloads.PATIENCE)
    if not task.check_mode:
        write(copy, manifest)
    return {"manifest": manifest, "downloaded": True}


def main() -> None:
    options = {
        "name": {"type": "str", "required": True},
        "url": {"type": "str", "required": True},
        "refresh": {"type": "bool", "default": False},
        "proxy": {"type": "dict", "default": {}},
        "ca_file": {"type": "str"},
    }
    run_module(fetch, options)


if __name__ == "__main__":
    main()
