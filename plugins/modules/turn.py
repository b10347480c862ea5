# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: turn
short_description: Hold or release the right to take nodes out of service
description:
  - Internal. Runs on a control plane. It waits while another run holds the Lease.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  holder: {description: The name of this run., type: str, required: true}
  seconds: {description: How long the Lease lasts unless renewed. Zero releases it., type: int, required: true}
  abandoned_by: {description: A holder that is known to have ended., type: str}
  spare: {description: The name of an etcd member that the quorum must be able to do without., type: str}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _etcd, _lease
from ..module_utils._api import Api
from ..module_utils._polling import Patience
from ..module_utils._task import Task, run_module

LONGEST_QUEUE = Patience(timeout=3600, delay=1)


def converge(task: Task) -> None:
    api, params = Api(), task.params
    if task.check_mode:
        return
    if not params["seconds"]:
        task.wait("the release of the Lease", lambda: _lease.release(api, params["holder"]), Patience(30))
        return
    task.wait(
        "the Lease",
        lambda: _lease.take(api, params["holder"], params["seconds"], params["abandoned_by"]),
        LONGEST_QUEUE,
    )
    task.note("turn", params["holder"])
    if name := params["spare"]:
        task.wait(f"etcd to spare {name}", lambda: _etcd.expect_spare(_etcd.Etcd().members(), name), Patience(60))


def main() -> None:
    options = {
        "holder": {"type": "str", "required": True},
        "seconds": {"type": "int", "required": True},
        "abandoned_by": {"type": "str"},
        "spare": {"type": "str"},
    }
    run_module(converge, options)


if __name__ == "__main__":
    main()
