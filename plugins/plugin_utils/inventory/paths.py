"""Places on the controller."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ansible.inventory.manager import IGNORED


def _absolute(base: Path, path: str) -> Path:
    return Path(os.path.abspath(base / os.path.expanduser(path)))


@dataclass(frozen=True)
class Places:
    inventory_dir: Path
    inventory_sources: Iterable[str]

    def find(self, path: str) -> str | None:
        candidates = (_absolute(base, path) for base in (self.inventory_dir, Path.cwd()))
        return next((str(candidate) for candidate in candidates if os.path.isfile(candidate)), None)

    def artifacts_dir(self, given: str | None) -> str:
        default = ".artifacts" if self.is_read_as_inventory(self.inventory_dir / "artifacts") else "artifacts"
        return str(_absolute(self.inventory_dir, given or default))

    def is_read_as_inventory(self, directory: Path) -> bool:
        return any(
            not any(IGNORED.search(os.fsencode(part)) for part in directory.relative_to(source).parts)
            for source in map(os.path.abspath, self.inventory_sources)
            if directory.is_relative_to(source)
        )
