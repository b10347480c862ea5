"""Gathers everything that an inventory's cluster downloads."""

import platform
import tempfile
from collections.abc import Callable
from pathlib import Path

from ...module_utils import _downloads, _kubeadm
from ...module_utils._archive import BUNDLE
from ...module_utils._polling import Poller
from ...module_utils._releases import checksum_of
from ..inventory.settings import Cluster, Node
from ..networks import manifest
from ..operations.upgrade_rules import etcd_step_from_the_previous_minor
from ..run import manifests, releases
from ..run.drift import network_version
from ..run.kubeadm import cluster_configuration
from ..run.state import Inventory, Json
from ..run.survey import RefusedError
from ..run.systems import ARCHITECTURES
from . import images

NETWORK_MANIFEST = "network.yaml"
_CONTROL_PLANE_IMAGES = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")


def network_objects(cluster: Cluster, maker_manifest: str | None) -> list[Json]:
    if maker_manifest:
        return manifest.adapt(
            cluster["kube_network_plugin"], manifests.parse(maker_manifest, "The pod network's manifest"), cluster
        )
    return manifests.load(cluster["custom_cni_manifests"])


class Builder:
    """Downloads with the controller's own proxy settings: the inventory's are those of the site."""

    def __init__(self, inventory: Inventory, say: Callable[[str], None]) -> None:
        self._cluster = inventory["cluster"]
        self._nodes = list(inventory["nodes"].values())
        self._control_plane = inventory["nodes"][self._cluster["control_planes"][0]]
        self._say = say
        self._downloader = _downloads.Downloader({}, None, [])

    def build(self, destination: Path) -> None:
        images.require_skopeo()
        cluster = self._cluster
        with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
            directory = Path(scratch, "contents")
            directory.mkdir()
            for architecture in cluster["bundle_architectures"]:
                wanted = {each["id"]: each for node in self._nodes for each in self._releases(node, architecture)}
                for name, release in wanted.items():
                    self._download(release, directory / name)
            groups = self._images(Path(scratch, "kubeadm"), self._network_manifest(directory))
            credentials = [each for node in self._nodes for each in node["containerd_registry_auth"]]
            for architecture in cluster["bundle_architectures"]:
                for group, names in groups.items():
                    self._say(f"Copying {', '.join(names)} for {architecture}")
                    images.save(names, architecture, credentials, directory / architecture / f"{group}.tar")
            description = {
                "kube_version": cluster["kube_version"],
                "kube_image_repo": cluster["kube_image_repo"],
                "etcd_image_tag": cluster["etcd_image_tag"],
                "kube_network_plugin": cluster["kube_network_plugin"],
                "network_version": network_version(cluster, {}),
                "images": groups,
            }
            files = {str(file.relative_to(directory)): file for file in sorted(directory.rglob("*")) if file.is_file()}
            BUNDLE.pack(files, description, destination, 0o666)

    def _releases(self, node: Node, architecture: str) -> list[Json]:
        versions = releases.versions(self._cluster, node, {})
        return releases.releases(node, versions, architecture, static=bool(node["containerd_static_binary"]))

    def _download(self, release: Json, target: Path) -> None:
        def attempt() -> None:
            with target.open("wb") as stream:
                self._downloader.save(release["url"], checksum_of(release, self._downloader), stream)

        self._say(f"Downloading {release['id']}")
        target.parent.mkdir(exist_ok=True)
        Poller().until(release["id"], attempt, _downloads.PATIENCE)

    def _network_manifest(self, directory: Path) -> str | None:
        plugin, version = self._cluster["kube_network_plugin"], network_version(self._cluster, {})
        if not version:
            return None
        url = manifest.manifest_url(plugin, version, self._control_plane["github_url"])
        text = Poller().until(f"{plugin}'s manifest", lambda: self._downloader.text(url), _downloads.PATIENCE)
        (directory / NETWORK_MANIFEST).write_text(text)
        return text

    def _images(self, kubeadm: Path, maker_manifest: str | None) -> dict[str, list[str]]:
        """Only kubeadm knows its images' tags."""
        if platform.system() != "Linux" or platform.machine() not in ARCHITECTURES:
            raise RefusedError("`bundle` runs kubeadm to list the images, so it needs Linux on amd64 or arm64.")
        own = self._releases(self._control_plane, ARCHITECTURES[platform.machine()])
        self._download(next(release for release in own if release["name"] == "kubeadm"), kubeadm)
        kubeadm.chmod(0o700)
        listed = _kubeadm.images([cluster_configuration(self._cluster)], str(kubeadm))
        control_plane = {
            image for image in listed if image.rpartition("/")[2].partition(":")[0] in _CONTROL_PLANE_IMAGES
        }
        if step := etcd_step_from_the_previous_minor(self._cluster):
            control_plane.add(f"{self._cluster['kube_image_repo']}/etcd:{step}")
        network = manifest.images(network_objects(self._cluster, maker_manifest))
        groups = {
            "control-plane": control_plane,
            "node": {*listed, self._cluster["pause_image"], *network} - control_plane,
        }
        return {group: sorted(map(images.full_name, names)) for group, names in groups.items()}
