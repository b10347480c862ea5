# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: kubeconfig
short_description: Write an administrator's kubeconfig on the controller
description: [Internal. The module reads the credentials on a control plane; its action plugin writes the file.]
extends_documentation_fragment: [evenkeel.k8s._task]
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ansible.module_utils.secrets import register_secret

from ..module_utils._api import credentials
from ..module_utils._files import read
from ..module_utils._paths import ADMIN_CONF
from ..module_utils._task import Json, Task, run_module


def fetch(_: Task) -> Json:
    fields = credentials(read(ADMIN_CONF))
    register_secret(fields["client-key-data"])
    return {"credentials": fields}


def main() -> None:
    run_module(fetch, {})


if __name__ == "__main__":
    main()
