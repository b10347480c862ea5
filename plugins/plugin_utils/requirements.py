"""What the controller needs beside ansible-core. It is imported lazily, so that this message can come first."""

import sys
from importlib.util import find_spec

from ansible.errors import AnsibleError


def require_netaddr() -> None:
    if not find_spec("netaddr"):
        raise AnsibleError(f"evenkeel.k8s needs netaddr on the controller: {sys.executable} -m pip install netaddr")
