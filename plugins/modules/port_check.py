# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: port_check
short_description: Fail if a firewall blocks ports between nodes
description:
  - Internal. Changes nothing. A port that refuses the connection counts as open, since nothing listens before the join.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  targets:
    description: Each with C(host), C(address), C(port), C(protocol) and C(purpose).
    type: list
    elements: dict
    required: true
"""

EXAMPLES = ""
RETURN = ""

import socket
from concurrent.futures import ThreadPoolExecutor

from ..module_utils._errors import ClusterError
from ..module_utils._task import Json, Task, run_module

TIMEOUT = 4


def blocked(target: Json) -> str:
    family = socket.AF_INET6 if ":" in target["address"] else socket.AF_INET
    datagram = target["protocol"] == "udp"
    with socket.socket(family, socket.SOCK_DGRAM if datagram else socket.SOCK_STREAM) as probe:
        probe.settimeout(TIMEOUT)
        try:
            probe.connect((target["address"], target["port"]))
            if datagram:
                probe.send(b"\0")
                probe.recv(1)
        except ConnectionRefusedError:
            pass
        except OSError as error:
            return "{port}/{protocol} on {host} ({address}), for {purpose}: ".format(**target) + str(error)
    return ""


def check(task: Task) -> None:
    with ThreadPoolExecutor(max_workers=32) as pool:
        problems = [problem for problem in pool.map(blocked, task.params["targets"]) if problem]
    if problems:
        raise ClusterError(
            "\n".join(["These ports are blocked. Open them between the nodes; nothing was changed.", *problems])
        )


def main() -> None:
    run_module(check, {"targets": {"type": "list", "elements": "dict", "required": True}})


if __name__ == "__main__":
    main()
