"""The bundle's file format: a plain tar whose first member, bundle.json, holds the SHA-256 of each of the others."""

import hashlib
import io
import json
import tarfile
from dataclasses import dataclass
from pathlib import Path

from ..run.state import Json
from ..run.survey import RefusedError

FORMAT = 1
INDEX = "bundle.json"
NETWORK_MANIFEST = "network.yaml"


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _seal(index: Json) -> str:
    return hashlib.sha256(json.dumps(index, sort_keys=True).encode()).hexdigest()


def pack(directory: Path, description: Json, destination: Path) -> None:
    files = {str(file.relative_to(directory)): file for file in sorted(directory.rglob("*")) if file.is_file()}
    index = description | {"format": FORMAT, "files": {name: _sha256(file) for name, file in files.items()}}
    text = json.dumps(index | {"sha256": _seal(index)}, indent=2).encode()
    header = tarfile.TarInfo(INDEX)
    header.size = len(text)
    staged = destination.with_name(f".{destination.name}.new")
    try:
        with tarfile.open(staged, "w") as archive:
            archive.addfile(header, io.BytesIO(text))
            for name, file in files.items():
                archive.add(file, name)
        staged.replace(destination)
    finally:
        staged.unlink(missing_ok=True)


@dataclass(frozen=True)
class Bundle:
    directory: Path
    index: Json

    def file(self, name: str) -> str:
        return str(self.directory / name)


def _extract(source: Path, directory: Path) -> Json:
    with tarfile.open(source, "r:") as archive:
        index = json.load(archive.extractfile(INDEX) or io.BytesIO())
        if index["format"] > FORMAT:
            raise RefusedError(f"bundle_file {source} has format {index['format']}. Update the collection to read it.")
        if index.pop("sha256") != _seal(index):
            raise ValueError(f"{INDEX} does not match its checksum")
        for name, checksum in index["files"].items():
            archive.extract(name, directory, filter="data")
            if _sha256(directory / name) != checksum:
                raise ValueError(f"{name} does not match its checksum")
    return dict(index)


def unpack(source: Path, directory: Path) -> Bundle:
    """Verifies all of it."""
    try:
        return Bundle(directory, _extract(source, directory))
    except OSError as error:
        raise RefusedError(f"Cannot unpack bundle_file {source}: {error}") from None
    except (tarfile.TarError, KeyError, TypeError, ValueError) as error:
        raise RefusedError(f"bundle_file {source} is damaged or is no bundle ({error}). Copy it again.") from None
