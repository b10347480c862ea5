"""Removes directories that may have users' volumes mounted inside them."""

from __future__ import annotations

import re
from pathlib import Path

from ._commands import run


def mount_points() -> list[Path]:
    lines = Path("/proc/self/mountinfo").read_text(errors="surrogateescape").splitlines()
    return [Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), line.split(" ")[4])) for line in lines]


def unmount(points: list[Path]) -> None:
    """Lazily, since a volume's server may be gone. An unmount may take others with it."""
    for point in sorted(points, reverse=True):
        if point in mount_points():
            run(["umount", "--lazy", "--no-canonicalize", str(point)])


def unmount_below(directory: Path) -> None:
    unmount([point for point in mount_points() if directory.resolve() in point.parents])


def _remove(path: Path, mounted: set[Path]) -> None:
    if path in mounted or path.name == "lost+found":
        return
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    for child in path.iterdir():
        _remove(child, mounted)
    if not any(path.iterdir()):
        path.rmdir()


def remove(path: Path) -> None:
    """All but what is mounted inside. Where a user made `path` itself a mount or a link to a disk, it is emptied."""
    mounted = set(mount_points())
    if path.is_dir() and (path.is_symlink() or path.resolve() in mounted):
        for child in path.resolve().iterdir():
            _remove(child, mounted)
    else:
        _remove(path.parent.resolve() / path.name, mounted)
