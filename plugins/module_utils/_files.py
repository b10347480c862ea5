"""Files that we own: compared, shown as a diff without secrets, and replaced atomically."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ansible.module_utils.secrets import mask_secrets

from ._task import Task

# Ansible masks the secrets of this run. These catch the ones that it was never told, such as the last password.
_SECRET_SHAPES = (
    re.compile(r"(?<=://)[^/\s]+(?=@)"),
    re.compile(r"(?<=password = ).*"),
    re.compile(r"(?<=\.header\]\n).+(?:\n.+)*"),
    re.compile(r"\b[a-z0-9]{6}\.[a-z0-9]{16}\b"),
    re.compile(r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?-----END [A-Z ]*PRIVATE KEY-----"),
)


def redact(text: str) -> str:
    for shape in _SECRET_SHAPES:
        text = shape.sub("$REDACTED$", text)
    return mask_secrets(text)


def read(path: Path) -> str:
    """A missing file reads as empty, which is also how a power cut can leave a new one."""
    try:
        return path.read_bytes().decode(errors="replace")
    except FileNotFoundError:
        return ""


def read_json(path: Path) -> Any:
    return json.loads(read(path) or "{}")


def write(path: Path, content: str, mode: int = 0o600) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".{path.name}.new")
    with open(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as stream:
        stream.write(content.encode())
        stream.flush()
        os.fchmod(stream.fileno(), mode)
        os.fsync(stream.fileno())
    staged.replace(path)


def write_json(path: Path, value: object) -> None:
    write(path, json.dumps(value, indent=2, sort_keys=True) + "\n")


def flush(directory: Path) -> None:
    """Make what another program wrote under `directory` survive a power cut."""
    for path in (*directory.rglob("*"), directory):
        if path.exists():
            descriptor = os.open(path, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)


def remember(path: Path, files: list[File], **more: object) -> None:
    """Keep files as they are now, to be put back if their replacements fail."""
    write_json(path, {"files": [[str(file.path), file.content, file.mode] for file in files], **more})


def recall(path: Path) -> list[File]:
    return [File(Path(name), content, mode) for name, content, mode in read_json(path).get("files", ())]


@dataclass(frozen=True)
class File:
    """A file as it is or should be. With no content, it is absent."""

    path: Path
    content: str = ""
    mode: int = 0o644

    @classmethod
    def on_disk(cls, path: Path) -> File:
        return cls(path, read(path), path.stat().st_mode & 0o777) if path.exists() else cls(path)

    def save(self) -> None:
        if self.content:
            write(self.path, self.content, self.mode)
        else:
            self.path.unlink(missing_ok=True)

    def ensure(self, task: Task) -> None:
        found = File.on_disk(self.path)
        if found != self and task.change("file", str(self.path), redact(found.content), redact(self.content)):
            self.save()
