"""Lets the hosts that delegate one task to a control plane share one module run there, and one SSH session.

Each host still has its own arguments and its own result. Ansible's workers are processes, so they meet in a directory.
"""

import fcntl
import time
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from ..module_utils._files import read_json, write_json
from .run.state import Json

# Timing decides only how many share a run: whoever is late starts the next.
QUIET_SECONDS = 0.3


def _gather(directory: Path, expected: int) -> list[Path]:
    calls: list[Path] = []
    deadline = float("inf")
    while len(calls) < expected and time.monotonic() < deadline:
        time.sleep(0.01)
        if len(found := list(directory.glob("[!.]*.call"))) > len(calls):
            calls, deadline = found, time.monotonic() + QUIET_SECONDS
    return calls


def share(directory: Path, arguments: Json, expected: int, run: Callable[[list[Json]], list[Json]]) -> Json:
    """Return the result for `arguments`. `run` takes any number of them, and gives a result for each."""
    own = directory / f"{uuid4()}.call"
    write_json(own, arguments)
    with (directory / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if own.exists():
            calls = _gather(directory, expected)
            for call, result in zip(calls, run(list(map(read_json, calls))), strict=True):
                write_json(call.with_suffix(".result"), result)
                call.unlink()
    return dict(read_json(own.with_suffix(".result")))
