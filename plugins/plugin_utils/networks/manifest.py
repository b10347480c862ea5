"""The pod networks that the collection installs: where each one's manifest is, and what a cluster needs changed."""

from copy import deepcopy

from ..inventory.settings import Cluster
from ..run.state import Json
from ..run.survey import RefusedError
from . import calico, flannel
from .objects import MissingError
from .registries import images, relocate_images

__all__ = ["NETWORKS", "adapt", "images", "manifest_url"]

NETWORKS = {"calico": (calico.PATH, calico.adapt), "flannel": (flannel.PATH, flannel.adapt)}


def manifest_url(plugin: str, version: str, github_url: str) -> str:
    path, _ = NETWORKS[plugin]
    return f"{github_url.rstrip('/')}/{path.format(version=version)}"


def adapt(plugin: str, objects: list[Json], cluster: Cluster) -> list[Json]:
    """The maker's objects as this cluster needs them. `objects` stays as it is."""
    _, edit = NETWORKS[plugin]
    # A status is the server's to write, and one of Calico's definitions carries one full of nulls.
    adapted = [{key: deepcopy(value) for key, value in each.items() if key != "status"} for each in objects]
    try:
        edit(adapted, cluster)
    except MissingError as missing:
        raise RefusedError(
            f"The manifest of {plugin} lacks {missing}, so it cannot be adapted to this cluster. "
            f"Check {plugin}_version and github_url, or bring your own manifests with kube_network_plugin: custom_cni."
        ) from None
    relocate_images(adapted, cluster)
    return adapted
