"""Names this run as the holder of the cluster's Lease, and recognises a holder that was killed."""

import getpass
import hashlib
import os
import re
import socket
from pathlib import Path

from ...module_utils._files import read


def _process_space() -> str:
    """Differs wherever a process ID means something else."""
    boot = read(Path("/proc/sys/kernel/random/boot_id"))
    return hashlib.sha256(
        f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').resolve().name}".encode()
    ).hexdigest()[:8]


def holder_name(playbook: str, pid: int) -> str:
    return f"{playbook} by {getpass.getuser()}@{socket.gethostname()} (process {pid}, {_process_space()})"


def has_ended(holder: str) -> bool:
    """Known only of a run on this controller. Any other's Lease has to expire."""
    if not (found := re.search(rf"\(process (\d+), {_process_space()}\)$", holder)):
        return False
    try:
        os.kill(int(found[1]), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
