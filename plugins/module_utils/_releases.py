"""Programs from their makers' releases: all staged and verified first, then renamed into place."""

from __future__ import annotations

import fnmatch
import shutil
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import urlsplit

from ._downloads import Downloader, published_checksum, save_verified
from ._errors import ClusterError
from ._files import read_json, write_json
from ._paths import RELEASES, STATE
from ._task import Json

_HELD = STATE / "downloads"


def installed() -> Json:
    """For each release: its version, its checksum, and the size and time of each of its files."""
    return dict(read_json(RELEASES))


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, int(status.st_mtime)]


def is_current(release: Json, record: Json | None) -> bool:
    if not record or record["version"] != release["version"] or release["checksum"] not in (None, record["checksum"]):
        return False
    files = {Path(path): stamp for path, stamp in record["files"].items()}
    if not all(path.exists() and path.stat().st_size for path in files):
        return False
    return release["shared"] or all(_stamp(path) == stamp for path, stamp in files.items())


def _staging_path(target: Path) -> Path:
    return target.with_name(f".{target.name}.evenkeel")


def checksum_of(release: Json, downloader: Downloader) -> str:
    filename = PurePosixPath(urlsplit(release["url"]).path).name
    return str(release["checksum"] or published_checksum(downloader.text(release["checksum_url"]), filename))


def held_download(release: Json) -> Path | None:
    """A download that waits for the node's turn. It is named after its checksum."""
    found = (_HELD / f"{release['name']}-{release['version']}").glob(release["checksum"] or "[0-9a-f]*")
    return next(found, None)


def _copy(source: Path, name: str, checksum: str, stream: IO[bytes]) -> str:
    with source.open("rb") as local:
        save_verified(iter(lambda: local.read(1 << 20), b""), name, checksum, stream)
    return checksum


def _fetch(release: Json, downloader: Downloader, stream: IO[bytes]) -> str:
    if "uploaded" in release:
        return _copy(Path(release["uploaded"]), release["id"], release["file_checksum"], stream)
    if held := held_download(release):
        try:
            return _copy(held, release["name"], held.name, stream)
        except ClusterError:
            held.unlink()
            raise
    checksum = checksum_of(release, downloader)
    downloader.save(release["url"], checksum, stream)
    return checksum


def _extract(download: IO[bytes], patterns: list[str], directory: Path, targets: list[Path]) -> None:
    with tarfile.open(fileobj=download) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            is_program = member.isfile() and member.mode & 0o100
            content = archive.extractfile(member) if is_program else None
            if content and any(fnmatch.fnmatch(name, pattern) for pattern in patterns):
                targets.append(directory / name)
                with _staging_path(targets[-1]).open("wb") as stream:
                    shutil.copyfileobj(content, stream, 1 << 20)


def _stage(release: Json, downloader: Downloader, targets: list[Path]) -> str:
    """Leave the release's files beside their targets, list those in `targets`, and return the checksum."""
    directory = Path(release["directory"])
    directory.mkdir(parents=True, exist_ok=True)
    if not release["members"]:
        targets.append(directory / release["name"])
        with _staging_path(targets[0]).open("wb") as stream:
            return _fetch(release, downloader, stream)
    with tempfile.TemporaryFile(dir=directory) as download:
        checksum = _fetch(release, downloader, download)
        download.seek(0)
        try:
            _extract(download, release["members"], directory, targets)
        except tarfile.TarError as error:
            raise ClusterError(f"The download of {release['name']} is not a tar archive.") from error
    for pattern in release["members"]:
        if not any(fnmatch.fnmatch(target.name, pattern) for target in targets):
            raise ClusterError(f"The archive of {release['name']} holds no program named {pattern}.")
    return checksum


def _hold(release: Json, downloader: Downloader) -> None:
    staged = _HELD / f"{release['name']}-{release['version']}" / ".partial"
    staged.parent.mkdir(parents=True, exist_ok=True)
    with staged.open("wb") as stream:
        checksum = _fetch(release, downloader, stream)
    staged.replace(staged.with_name(checksum))


def hold(releases: list[Json], downloader: Downloader) -> None:
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda release: _hold(release, downloader), releases))


def install(releases: list[Json], downloader: Downloader) -> None:
    targets: dict[str, list[Path]] = {release["name"]: [] for release in releases}
    try:
        with ThreadPoolExecutor() as pool:
            checksums = list(pool.map(lambda release: _stage(release, downloader, targets[release["name"]]), releases))
        records = installed()
        for release, checksum in zip(releases, checksums):
            for target in targets[release["name"]]:
                _staging_path(target).chmod(0o755)
                _staging_path(target).replace(target)
            files = {str(target): _stamp(target) for target in targets[release["name"]]}
            records[release["name"]] = {"version": release["version"], "checksum": checksum, "files": files}
        write_json(RELEASES, records)
        for directory in (each for name in targets for each in _HELD.glob(f"{name}-*")):
            shutil.rmtree(directory)
    finally:
        for paths in targets.values():
            for target in paths:
                _staging_path(target).unlink(missing_ok=True)
