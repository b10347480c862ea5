"""Container images, assembled from packages under the names that kubeadm asks for."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from . import packages
from .cache import cached
from .process import run

REGISTRY = "registry.k8s.io"
BUSYBOX_IMAGE = f"{REGISTRY}/lab/busybox:1"

LIBRARIES = "usr/lib/x86_64-linux-gnu"
LIBRARY_LINKS = {"lib": "usr/lib", "lib64": LIBRARIES}

# kubeadm's upgrade check runs `pause -v` and waits for it to end.
PAUSE_SCRIPT = """#!/bin/busybox sh
[ "$1" = -v ] && exit 0
exec /bin/pause -P
"""

# The packaged CoreDNS predates the cache plugin's `disable` option.
COREDNS_SCRIPT = """#!/bin/busybox sh
/bin/busybox sed '/^ *disable /d' "$2" > /dev/shm/Corefile
exec /bin/coredns -conf /dev/shm/Corefile
"""


@dataclass(frozen=True)
class Image:
    name: str
    files: Mapping[str, Path]
    links: Mapping[str, str] = field(default_factory=dict)
    entrypoint_script: str = ""
    user: str = "0"

    def layout(self) -> Path:
        """The image as an OCI layout, under the tag `image`."""
        return cached(f"image-{self.name}", self, self._build)

    def _fill(self, root: Path) -> None:
        root.chmod(0o755)
        (root / "tmp").mkdir()
        (root / "tmp").chmod(0o1777)
        for name in (*self.files, *self.links):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
        for name, source in self.files.items():
            if source.is_dir():
                shutil.copytree(
                    source, root / name, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns("gconv")
                )
            else:
                shutil.copy(source, root / name)
        for name, target in self.links.items():
            (root / name).symlink_to(target)
        if self.entrypoint_script:
            (root / "entrypoint").write_text(self.entrypoint_script)
            (root / "entrypoint").chmod(0o755)

    def _build(self, directory: Path) -> None:
        image = f"{directory}/oci:image"
        run("umoci", "init", "--layout", directory / "oci")
        run("umoci", "new", "--image", image)
        with tempfile.TemporaryDirectory(dir=directory) as root:
            self._fill(Path(root))
            run("umoci", "insert", "--image", image, root, "/")
        settings = [f"--config.user={self.user}", "--config.env=PATH=/usr/local/bin:/usr/sbin:/usr/bin:/bin"]
        if self.entrypoint_script:
            settings.append("--config.entrypoint=/entrypoint")
        run("umoci", "config", "--image", image, *settings)


def busybox_program() -> Path:
    return packages.programs() / "usr/bin/busybox"


def with_libc(name: str, *programs: Path) -> Image:
    libraries = ("ld-linux-x86-64.so.2", "libc.so.6", "libpthread.so.0", "libresolv.so.2")
    files = {f"{LIBRARIES}/{library}": packages.programs() / LIBRARIES / library for library in libraries}
    return Image(name, files | {f"usr/local/bin/{program.name}": program for program in programs}, LIBRARY_LINKS)


def busybox() -> Image:
    applets = set(run(busybox_program(), "--list").stdout.split()) - {"busybox"}
    # The library links let the pod network run the host's Python from a mounted /usr.
    links = {f"bin/{applet}": "busybox" for applet in sorted(applets)} | LIBRARY_LINKS
    return Image("busybox", {"bin/busybox": busybox_program()}, links)


def kube_proxy(version: str) -> Image:
    tools = packages.packet_filter_tools()
    files = {name: tools / name for name in (LIBRARIES, "usr/sbin")}
    files["usr/local/bin/kube-proxy"] = packages.kubernetes(version) / "kube-proxy"
    links = {
        f"usr/sbin/{family}{action}": "xtables-nft-multi"
        for family in ("iptables", "ip6tables")
        for action in ("", "-save", "-restore")
    }
    return Image(f"kube-proxy-{version}", files, links | LIBRARY_LINKS)


def component(name: str, version: str) -> Image:
    programs = packages.programs() / "usr/bin"
    match name:
        case "pause":
            files = {"bin/busybox": busybox_program(), "bin/pause": programs / "catatonit"}
            return Image(name, files, entrypoint_script=PAUSE_SCRIPT, user="65535:65535")
        case "coredns":
            files = {"bin/busybox": busybox_program(), "bin/coredns": packages.coredns()}
            return Image(name, files, entrypoint_script=COREDNS_SCRIPT)
        case "etcd":
            return with_libc(name, programs / "etcd", programs / "etcdctl", programs / "etcdutl")
        case "kube-proxy":
            return kube_proxy(version)
        case _:
            return with_libc(f"{name}-{version}", packages.kubernetes(version) / name)


def etcd_tag() -> str:
    """kubeadm picks etcd's flags by the tag, so it has to tell the truth."""
    return f"{packages.program_version('etcd-server')}-0"


def for_kubernetes(version: str) -> dict[str, Image]:
    """Every image of a cluster, by reference."""
    kubeadm = packages.kubernetes(version) / "kubeadm"
    images = {BUSYBOX_IMAGE: busybox()}
    for reference in run(kubeadm, "config", "images", "list", f"--kubernetes-version=v{version}").stdout.split():
        repository, tag = reference.split(":")
        name = repository.rpartition("/")[2]
        images[f"{repository}:{etcd_tag() if name == 'etcd' else tag}"] = component(name, version)
    return images
