"""Finds and edits the parts of a maker's manifest."""

import json
from collections.abc import Iterator

from ..inventory.settings import Cluster
from ..run.state import Json


class MissingError(Exception):
    """Names a part that a manifest lacks."""


def find(objects: list[Json], kind: str, name: str) -> Json:
    for each in objects:
        if each["kind"] == kind and each["metadata"].get("name") == name:
            return each
    raise MissingError(f"the {kind} {name}")


def pod_spec(resource: Json) -> Json:
    """Empty for an object that makes no pods."""
    spec: Json = resource.get("spec") or {}
    if resource["kind"] == "Pod":
        return spec
    if resource["kind"] == "CronJob":
        spec = spec["jobTemplate"]["spec"]
    template = spec.get("template")
    return template.get("spec", {}) if isinstance(template, dict) else {}


def containers(pod: Json) -> Iterator[Json]:
    for key in ("initContainers", "containers"):
        yield from pod.get(key) or ()


def container(pod: Json, name: str) -> Json:
    for each in containers(pod):
        if each["name"] == name:
            return each
    raise MissingError(f"the container {name}")


def setting(config_map: Json, key: str) -> str:
    if key not in (config_map.get("data") or {}):
        raise MissingError(f"{key} in the ConfigMap {config_map['metadata']['name']}")
    return str(config_map["data"][key])


def json_object(text: str, name: str) -> Json:
    try:
        value = json.loads(text)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise MissingError(f"a JSON object in {name}")
    return value


def set_environment(target: Json, variables: dict[str, str | Json]) -> None:
    """A mapping is a `valueFrom`. Server-side apply refuses a name that appears twice."""
    by_name = {each["name"]: each for each in target.get("env") or ()}
    for name, value in variables.items():
        by_name[name] = {"name": name, "value" if isinstance(value, str) else "valueFrom": value}
    target["env"] = list(by_name.values())


def use_endpoint(pod: Json, cluster: Cluster) -> None:
    """Reach the API as the kubelet does. The Service's address needs kube-proxy first, and a default route."""
    # The endpoint can be on the node's loopback.
    if not pod.get("hostNetwork"):
        raise MissingError("hostNetwork on the agent's pod")
    host, port = cluster["endpoint_host"], str(cluster["endpoint_port"])
    for each in containers(pod):
        set_environment(each, {"KUBERNETES_SERVICE_HOST": host, "KUBERNETES_SERVICE_PORT": port})
