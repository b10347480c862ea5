"""Serves a run from a bundle, or refuses it if the bundle lacks something."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils._archive import BUNDLE
from ..inventory.settings import Cluster
from ..networks.manifest import images
from ..run.plan import Plan
from ..run.state import Json, bundle_directory
from ..run.survey import refuse
from ..run.systems import ARCHITECTURES
lazy from .build import NETWORK_MANIFEST, network_objects
lazy from .images import full_name

_MUST_MATCH = ("kube_version", "kube_image_repo", "etcd_image_tag", "kube_network_plugin", "network_version")


@dataclass(frozen=True)
class Bundle:
    directory: Path
    index: Json

    def file(self, name: str) -> str:
        return str(self.directory / name)


def _mismatches(bundle: Bundle, cluster: Cluster, view: Json) -> Iterator[str]:
    differing = [name for name in _MUST_MATCH if view[name] != bundle.index[name]]
    for name in differing:
        yield f"{name} is {view[name] or 'unset'}, and the bundle was made for {bundle.index[name] or 'unset'}."
    if not differing:
        needed = set(map(full_name, images(network_objects(cluster, view["network_manifest"]))))
        for image in sorted(needed.difference(*bundle.index["images"].values())):
            yield f"It lacks the image {image}."


def _supply_node(bundle: Bundle, node: Json, installed: Mapping[str, Any]) -> Iterator[str]:
    checksums = bundle.index["files"]
    for release in node["releases"]:
        if release["id"] not in checksums:
            if installed.get(release["name"]) != release["version"]:
                yield f"It lacks {release['id']}. See bundle_architectures and containerd_static_binary."
        elif release["checksum"] not in (None, checksums[release["id"]]):
            yield f"Its {release['id']} does not have the inventory's checksum."
        else:
            release["file"] = bundle.file(release["id"])
            release["file_checksum"] = checksums[release["id"]]
    architecture = ARCHITECTURES[node["machine"]["architecture"]]
    node["image_archives"] = [
        {"file": bundle.file(f"{architecture}/{group}.tar"), "images": names}
        for group, names in bundle.index["images"].items()
        if (node["control_plane"] or group == "node") and f"{architecture}/{group}.tar" in checksums
    ]


def supply(cluster: Cluster, plan: Plan, view: Json, nodes: dict[str, Json]) -> None:
    """Point the cluster's and the nodes' views at the bundle's files, if the inventory names one."""
    if not (cluster["bundle_file"] and nodes):
        return
    bundle = Bundle(bundle_directory(), BUNDLE.unpack(Path(cluster["bundle_file"]).expanduser(), bundle_directory()))
    if NETWORK_MANIFEST in bundle.index["files"]:
        view["network_manifest"] = Path(bundle.file(NETWORK_MANIFEST)).read_text()
    problems = [*_mismatches(bundle, cluster, view)]
    for label, node in nodes.items():
        problems += _supply_node(bundle, node, plan.hosts[label].seen["versions"])
    refuse(
        "bundle_file does not fit this inventory. Make a new one with the `bundle` playbook.",
        list(dict.fromkeys(problems)),
    )
