"""Running programs, waiting and reporting."""

import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

type Command = Sequence[str | Path]


class LabError(Exception):
    """A failure whose message is written for the person at the terminal."""


def run(*command: str | Path, stdin: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, input=stdin, capture_output=True, text=True, errors="replace", check=False)
    if check and result.returncode:
        output = (result.stdout + result.stderr).strip()[-4000:]
        raise LabError(f"`{shlex.join(map(str, command))}` exited with {result.returncode}:\n{output}")
    return result


def wait_until[T](condition: Callable[[], T | None], what: str, timeout: float = 60, interval: float = 0.1) -> T:
    """Return the first true value of `condition`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise LabError(f"waited {timeout:g} s for {what}")
        time.sleep(interval)
    return value


def concurrently(*jobs: Callable[[], object]) -> None:
    with ThreadPoolExecutor(max_workers=16) as pool:
        for future in [pool.submit(job) for job in jobs]:
            future.result()


@contextmanager
def progress(activity: str) -> Iterator[None]:
    sys.stderr.write(f"lab: {activity} ...\n")
    started = time.monotonic()
    yield
    sys.stderr.write(f"lab: {activity}: done in {time.monotonic() - started:.1f} s\n")
