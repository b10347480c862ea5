"""Times a playbook or the shell floor against the running lab."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import lab
from lab import Playbook

FLOOR = Path(__file__).with_name("floor.sh")

# A name, its seconds, and those of its floor.
type Row = tuple[str, float, float]


def timed(action: Callable[[], object]) -> float:
    started = time.monotonic()
    action()
    return time.monotonic() - started


def playbook(name: str, *options: str, **variables: object) -> float:
    return timed(lambda: Playbook(name, *options, **variables).succeeds())


def floor(*arguments: str | Path) -> float:
    return timed(lambda: subprocess.run([FLOOR, *arguments], check=True, stdout=subprocess.DEVNULL))


def blank_lab(control_planes: int = 3, workers: int = 2, kube_version: str = lab.DEFAULT_KUBE_VERSION) -> None:
    lab.down()
    lab.up(control_planes, workers, kube_version)
