"""The images that objects name, and where the inventory keeps them."""

from collections.abc import Iterator

from ..inventory.settings import Cluster
from ..run.state import Json
from .objects import containers, pod_spec


def _with_image(objects: list[Json]) -> Iterator[Json]:
    return (each for resource in objects for each in containers(pod_spec(resource)) if "image" in each)


def images(objects: list[Json]) -> list[str]:
    """Each once, in order of appearance, so the lists from before and after `adapt` pair up."""
    return list(dict.fromkeys(each["image"] for each in _with_image(objects)))


def _relocated(image: str, repositories: dict[str, str]) -> str:
    registry, slash, path = image.partition("/")
    if not slash:
        registry, path = "docker.io", f"library/{image}"
    elif not ({".", ":"} & set(registry) or registry == "localhost"):
        registry, path = "docker.io", image
    return f"{repositories.get(registry, registry)}/{path}"


def relocate_images(objects: list[Json], cluster: Cluster) -> None:
    repositories = {
        "registry.k8s.io": cluster["kube_image_repo"],
        "quay.io": cluster["quay_image_repo"],
        "ghcr.io": cluster["github_image_repo"],
        "docker.io": cluster["docker_image_repo"],
    }
    for each in _with_image(objects):
        each["image"] = _relocated(each["image"], repositories)
