"""File trees laid out as the makers publish them: HOST/PATH for each URL, checksum files included."""

import hashlib
import shutil
import tarfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from . import packages
from .cache import cached
from .process import run

DEFAULT_KUBE_VERSION = "1.34.3"
KUBE_VERSIONS = ("1.33.4", DEFAULT_KUBE_VERSION)
APT_HOST = "apt.lab.test"


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_checksum_line(file: Path, checksum_name: str) -> None:
    file.with_name(checksum_name).write_text(f"{sha256(file)}  {file.name}\n")


def write_archive(archive: Path, members: Mapping[str, Path]) -> None:
    with tarfile.open(archive, "w:gz", compresslevel=6, dereference=True) as tar:
        for name, file in members.items():
            tar.add(file, name, filter=lambda member: member.replace(mode=0o755, deep=False))


def github_release(tree: Path, repository: str, version: str) -> Path:
    directory = tree / f"github.com/{repository}/releases/download/v{version}"
    directory.mkdir(parents=True)
    return directory


def kubernetes_downloads(version: str) -> Path:
    binaries = packages.kubernetes(version)

    def build(tree: Path) -> None:
        directory = tree / f"dl.k8s.io/release/v{version}/bin/linux/amd64"
        directory.mkdir(parents=True)
        for name in ("kubeadm", "kubelet", "kubectl"):
            shutil.copyfile(binaries / name, directory / name)
            (directory / f"{name}.sha256").write_text(sha256(directory / name))

    return cached(f"downloads-{version}", binaries, build)


def write_runc(tree: Path, programs: Path) -> None:
    runc = github_release(tree, "opencontainers/runc", packages.program_version("runc", programs)) / "runc.amd64"
    shutil.copyfile(programs / "usr/sbin/runc", runc)
    write_checksum_line(runc, "runc.sha256sum")


def old_runc_download() -> Path:
    programs = packages.old_runc()
    return cached("old-runc-download", programs, lambda tree: write_runc(tree, programs))


def runtime_downloads() -> Path:
    programs, plugins = packages.programs(), packages.cni_plugins()

    def build(tree: Path) -> None:
        version = packages.program_version("containerd")
        archive = github_release(tree, "containerd/containerd", version) / f"containerd-{version}-linux-amd64.tar.gz"
        names = ("containerd", "containerd-shim-runc-v2", "ctr")
        write_archive(archive, {f"bin/{name}": programs / "usr/bin" / name for name in names})
        write_checksum_line(archive, f"{archive.name}.sha256sum")

        write_runc(tree, programs)

        version = packages.CNI_VERSION
        archive = (
            github_release(tree, "containernetworking/plugins", version) / f"cni-plugins-linux-amd64-v{version}.tgz"
        )
        write_archive(archive, {f"./{plugin.name}": plugin for plugin in sorted(plugins.iterdir())})
        write_checksum_line(archive, f"{archive.name}.sha256")

    return cached("runtime-downloads", (programs, plugins), build)


def apt_repository() -> Path:
    archives = packages.installable_archives()

    def build(tree: Path) -> None:
        directory = tree / APT_HOST
        directory.mkdir()
        for archive in archives.iterdir():
            shutil.copyfile(archive, directory / unquote(archive.name).replace(":", "."))
        for index in ("Packages", "Release"):
            (directory / index).write_text(run("env", "-C", directory, "apt-ftparchive", index.lower(), ".").stdout)

    return cached("apt-repository", archives, build)
