"""Directories that are built once and kept outside the checkout."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from . import paths
from .process import progress


def cached(name: str, recipe: object, build: Callable[[Path], object]) -> Path:
    """Return the directory that `build` fills. Another `recipe` gives another directory."""
    directory = paths.CACHE / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]}"
    paths.CACHE.mkdir(parents=True, exist_ok=True)
    with (paths.CACHE / f".{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not directory.exists():
            partial = paths.CACHE / f".{name}.partial"
            if partial.exists():
                shutil.rmtree(partial)
            partial.mkdir()
            with progress(f"building {name} (first use only)"):
                build(partial)
            partial.rename(directory)
    return directory
