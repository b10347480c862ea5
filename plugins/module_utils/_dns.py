"""A DNS query from inside a pod's network namespace."""

from __future__ import annotations

import contextlib
import ctypes
import os
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ._errors import NotYetError

_CLONE_NEWNET = 0x40000000
_HEADER = struct.Struct("!6H")
_QUERY_ID = 0x4B38
TIMEOUT = 0.5


def pod_namespace(uid: str) -> Path:
    spellings = (uid, uid.replace("-", "_"))
    own = os.readlink("/proc/self/ns/net")
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            cgroups = (process / "cgroup").read_text()
            # `runc init` is in the pod's cgroup before it has left the host's network.
            if any(spelling in cgroups for spelling in spellings) and os.readlink(process / "ns/net") != own:
                return process / "ns/net"
    raise NotYetError("the probe pod has not started")


def question(name: str) -> bytes:
    labels = b"".join(bytes([len(label)]) + label.encode() for label in name.split("."))
    return _HEADER.pack(_QUERY_ID, 0x0100, 1, 0, 0, 0) + labels + b"\0" + struct.pack("!2H", 1, 1)


def is_answer(packet: bytes) -> bool:
    if len(packet) < _HEADER.size:
        return False
    query_id, flags, _, answers, _, _ = _HEADER.unpack_from(packet)
    return bool(query_id == _QUERY_ID and flags & 0x800F == 0x8000 and answers)


def _ask(namespace: Path, server: str, name: str) -> bool:
    try:
        with namespace.open() as handle:
            if ctypes.CDLL(None, use_errno=True).setns(handle.fileno(), _CLONE_NEWNET):
                raise NotYetError(f"cannot enter the probe pod's network: {os.strerror(ctypes.get_errno())}")
        with socket.socket(socket.AF_INET6 if ":" in server else socket.AF_INET, socket.SOCK_DGRAM) as client:
            client.settimeout(TIMEOUT)
            client.connect((server, 53))
            client.send(question(name))
            return is_answer(client.recv(512))
    except OSError:
        return False


def answering(namespace: Path, servers: list[str], name: str) -> set[str]:
    """The servers that resolve `name`. Only the asking threads enter the namespace."""
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda server: _ask(namespace, server, name), servers)
        return {server for server, answered in zip(servers, answers) if answered}


def expect_proof(answered: set[str], service: str, replicas: list[str]) -> None:
    for family in ([each for each in replicas if ":" not in each], [each for each in replicas if ":" in each]):
        if family and answered.isdisjoint(family):
            raise NotYetError(
                f"no answer from the CoreDNS pods at {', '.join(family)}: "
                "the routes between pods do not work, or the nodes of those pods are down"
            )
    if service not in answered:
        raise NotYetError(
            f"the CoreDNS pods answer, but their Service at {service} does not: see kube-proxy on this node"
        )
