"""containerd, through ctr."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ._commands import attempt, run

_OURS = "k8s.io"
_CTR = ("ctr", f"--namespace={_OURS}")
# The kubelet would otherwise collect an unused image that nothing can pull again.
_PINNED = "--label=io.cri-containerd.pinned=pinned"


def _listed(kind: str, namespace: str = _OURS) -> list[str]:
    return attempt(["ctr", f"--namespace={namespace}", kind, "list", "--quiet"]).stdout.split()


def images() -> set[str]:
    return set(_listed("images"))


def import_images(archive: str) -> None:
    run([*_CTR, "images", "import", _PINNED, archive])


def run_once(image: str, options: Sequence[str], command: Sequence[str]) -> None:
    run([*_CTR, "run", "--rm", *options, image, f"evenkeel-{os.urandom(4).hex()}", *command])


def bind(directory: object) -> str:
    return f"--mount=type=bind,src={directory},dst={directory},options=rbind:rw"


def is_ours_alone() -> bool:
    """False also when it cannot be asked."""
    asked = attempt(["ctr", "namespaces", "list", "--quiet"])
    others = [name for name in asked.stdout.split() if name != _OURS]
    return not asked.returncode and not any(_listed(kind, name) for name in others for kind in ("containers", "images"))


def remove_containers() -> None:
    for kind, verb in (("tasks", ["delete", "--force"]), ("containers", ["delete"])):
        if names := _listed(kind):
            attempt([*_CTR, kind, *verb, *names])
    # This one listing has no --quiet.
    rows = attempt([*_CTR, "sandboxes", "list"]).stdout.splitlines()[1:]
    if rows:
        attempt([*_CTR, "sandboxes", "remove", "--force", *(row.split()[0] for row in rows)])


def remove_images() -> None:
    if names := images():
        attempt([*_CTR, "images", "delete", *names])
