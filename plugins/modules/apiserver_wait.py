# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: apiserver_wait
short_description: Wait until a Kubernetes apiserver is ready
description:
  - Polls C(/readyz) and verifies the server against the cluster's CA.
  - Each attempt uses a new connection, and never a proxy. It changes nothing, and waits in check mode too.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  url: {description: "The apiserver or its load balancer, as C(https://host:port).", type: str, required: true}
  ca_path: {description: The cluster's CA file on the host., type: path}
  ca_cert: {description: "The CA as PEM text, in place of O(ca_path), for a host that has no such file yet.", type: str}
  timeout: {description: Seconds for the whole wait., type: float, default: 600}
  retries:
    description:
      - Failed attempts allowed after the first failure.
      - No limit by default. Whichever limit comes first ends the wait.
    type: int
  delay: {description: Seconds after a failed attempt., type: float, default: 1}
  request_timeout: {description: Seconds for one whole attempt., type: float, default: 5}
  successes: {description: Good answers needed in a row., type: int, default: 3}
"""

EXAMPLES = r"""
- name: Wait for the load balancer
  evenkeel.k8s.apiserver_wait:
    url: https://api.example.com:6443
    ca_path: /etc/kubernetes/pki/ca.crt
"""

RETURN = r"""
attempts: {description: Attempts made., returned: always, type: int}
elapsed: {description: Seconds spent., returned: always, type: float}
layer:
  description: Where the last attempt failed.
  returned: failure
  type: str
  choices: [dns, connect, tls, timeout, http]
"""

from pathlib import Path

from ..module_utils._apiserver_wait import WAIT_OPTIONS, wait_for_apiserver
from ..module_utils._errors import ClusterError
from ..module_utils._files import read
from ..module_utils._task import Json, Task, run_module


def wait(task: Task) -> Json:
    ca_path = task.params["ca_path"]
    try:
        ca_cert = read(Path(ca_path)) if ca_path else task.params["ca_cert"]
    except OSError as error:
        raise ClusterError(f"Cannot read ca_path: {error}") from error
    if not ca_cert:
        raise ClusterError(f"ca_path {ca_path} is missing or empty." if ca_path else "The CA is empty.")
    return wait_for_apiserver(task.poller, task.params["url"], ca_cert, task.params)


def main() -> None:
    options = {"url": {"type": "str", "required": True}, "ca_path": {"type": "path"}, "ca_cert": {"type": "str"}}
    one_ca = [("ca_path", "ca_cert")]
    run_module(wait, {**options, **WAIT_OPTIONS}, required_one_of=one_ca, mutually_exclusive=one_ca)


if __name__ == "__main__":
    main()
