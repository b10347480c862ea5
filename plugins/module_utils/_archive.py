"""The container of bundles and backups: a tar with a JSON index first, followed by the SHA-256 of that tar."""

from __future__ import annotations

import hashlib
import io
import json
import os
import shutil
import tarfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ._errors import ClusterError
from ._task import Json

_TRAILER_BYTES = 64
_CHUNK = 1 << 20


def _sha256(file: Path, leaving_out: int = 0) -> str:
    digest, left = hashlib.sha256(), file.stat().st_size - leaving_out
    with file.open("rb") as stream:
        while left > 0 and (chunk := stream.read(min(left, _CHUNK))):
            digest.update(chunk)
            left -= len(chunk)
    return digest.hexdigest()


@dataclass(frozen=True)
class Kind:
    name: str
    format: int

    @property
    def _index(self) -> str:
        return f"{self.name}.json"

    def pack(self, files: Mapping[str, Path], description: Json, destination: Path, mode: int) -> None:
        index = {**description, "format": self.format, "files": {name: _sha256(file) for name, file in files.items()}}
        text = json.dumps(index, indent=2).encode()
        header = tarfile.TarInfo(self._index)
        header.size = len(text)
        staged = destination.with_name(f".{destination.name}.new")
        try:
            with open(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as stream:
                with tarfile.open(fileobj=stream, mode="w", dereference=True) as archive:
                    archive.addfile(header, io.BytesIO(text))
                    for name, file in files.items():
                        archive.add(file, name)
                stream.flush()
                stream.write(_sha256(staged).encode())
                stream.flush()
                os.fsync(stream.fileno())
            staged.replace(destination)
        finally:
            staged.unlink(missing_ok=True)

    @contextmanager
    def _opened(self, source: Path) -> Iterator[tarfile.TarFile]:
        try:
            with tarfile.open(source, "r:") as archive:
                yield archive
        except OSError as error:
            raise ClusterError(f"Cannot read {self.name}_file {source}: {error}") from None
        except (tarfile.TarError, KeyError, TypeError, ValueError) as error:
            raise ClusterError(
                f"{self.name}_file {source} is damaged or is no {self.name} ({error}). Copy it again."
            ) from None

    def verify(self, source: Path) -> Json:
        """The index of a file that is whole."""
        with self._opened(source) as archive, source.open("rb") as stream:
            index: Json = json.load(archive.extractfile(self._index) or io.BytesIO())
            if index["format"] > self.format:
                raise ClusterError(
                    f"{self.name}_file {source} has format {index['format']}. Update the collection to read it."
                )
            stream.seek(-_TRAILER_BYTES, os.SEEK_END)
            if stream.read() != _sha256(source, leaving_out=_TRAILER_BYTES).encode():
                raise ValueError("it does not match its checksum")
            if strays := [name for name in index["files"] if name.startswith("/") or ".." in name.split("/")]:
                raise ValueError(f"{strays[0]} would lie outside it")
            return index

    def unpack(self, source: Path, directory: Path) -> Json:
        index = self.verify(source)
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._opened(source) as archive:
            for name in index["files"]:
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                with (directory / name).open("wb") as stream:
                    shutil.copyfileobj(archive.extractfile(name) or io.BytesIO(), stream, _CHUNK)
        return index


BUNDLE = Kind("bundle", 1)
BACKUP = Kind("backup", 1)
SNAPSHOT = "snapshot.db"
