"""Whether a packet reaches a port on another host."""

from __future__ import annotations

import socket
from concurrent.futures import ThreadPoolExecutor

from ._task import Json

TIMEOUT = 3


def _obstacle(target: Json) -> str:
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
            return str(error)
    return ""


def obstacles(targets: list[Json]) -> list[str]:
    """What went wrong for each target. A refusal is an answer, so it gives nothing."""
    with ThreadPoolExecutor(max_workers=512) as pool:
        return list(pool.map(_obstacle, targets))
