"""Node objects: their summary, and the labels and taints that we manage on them."""

from __future__ import annotations

import json
from urllib.parse import quote

from ._api import NODES, Api, condition, is_ready
from ._errors import NotYetError
from ._polling import Patience
from ._task import Json, Task

STARTUP_TAINT = {"key": "evenkeel.k8s/joining", "effect": "NoSchedule"}
CONTROL_PLANE = "node-role.kubernetes.io/control-plane"
CRI_SOCKET_ANNOTATION = "kubeadm.alpha.kubernetes.io/cri-socket"
# Lists what we set, so that we remove nothing else. It first appears when the node is admitted.
MANAGED = "evenkeel.k8s/managed"
# Marks a node from its drain until it is proven again, and says whose the cordon is.
OUT_OF_SERVICE = "evenkeel.k8s/out-of-service"


def _identity(taint: Json) -> str:
    return f"{taint['key']}:{taint['effect']}"


def _managed(node: Json) -> Json:
    return dict(json.loads(node["metadata"].get("annotations", {}).get(MANAGED, '{"labels": [], "taints": []}')))


def summarise(node: Json) -> Json:
    metadata, status = node["metadata"], node.get("status", {})
    control_plane = CONTROL_PLANE in metadata.get("labels", {})
    tainted = any(taint["key"] == STARTUP_TAINT["key"] for taint in node["spec"].get("taints", ()))
    return {
        "control_plane": control_plane,
        "ready": is_ready(node),
        "tainted": tainted,
        "admitted": MANAGED in metadata.get("annotations", {}),
        "out_of_service": OUT_OF_SERVICE in metadata.get("annotations", {}),
        "cordoned": node["spec"].get("unschedulable", False),
        "kubelet": status.get("nodeInfo", {}).get("kubeletVersion", "").lstrip("v"),
        "addresses": [each["address"] for each in status.get("addresses", ()) if each["type"] == "InternalIP"],
    }


def expect_state(node: Json, state: str) -> None:
    if not node:
        raise NotYetError("no Node of that name has registered")
    if state == "registered":
        return
    if not is_ready(node):
        raise NotYetError(f"it is not Ready: {condition(node, 'Ready').get('message', 'its kubelet has not reported')}")
    network = condition(node, "NetworkUnavailable")
    if network.get("status") == "True":
        raise NotYetError(f"its network is unavailable: {network.get('message', 'no reason given')}")


def wait_for_node(task: Task, api: Api, name: str, state: str, patience: Patience) -> Json:
    what = f"the Node {name} to be {state}"
    task.wait(what, lambda: expect_state(api.get(f"{NODES}/{quote(name, safe='')}"), state), patience)
    return task.poller.tally(what)


def managed_part(node: Json) -> Json:
    """As much of a Node as `settings_patch` needs to tell whether it has anything to do."""
    metadata = node["metadata"]
    ours = {"labels": _managed(node)["labels"], "annotations": [MANAGED, CRI_SOCKET_ANNOTATION]}
    kept = {
        field: {name: value for name, value in metadata.get(field, {}).items() if name in names}
        for field, names in ours.items()
    }
    return {"metadata": {**kept, "resourceVersion": ""}, "spec": {"taints": node["spec"].get("taints", [])}}


def settings_patch(node: Json, labels: dict[str, str], taints: list[Json], annotations: dict[str, str]) -> Json:
    """The merge patch that gives a node our labels and taints and lifts the start-up taint; empty if it has them."""
    metadata = node["metadata"]
    has_labels, has_annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    has_taints = node["spec"].get("taints", [])
    managed = _managed(node)
    ours = {"labels": sorted(labels), "taints": sorted(map(_identity, taints))}

    wanted_labels = {**dict.fromkeys(managed["labels"]), **labels}
    label_changes = {name: value for name, value in wanted_labels.items() if has_labels.get(name) != value}
    wanted_annotations = {**annotations, MANAGED: json.dumps(ours)}
    annotation_changes = {
        name: value for name, value in wanted_annotations.items() if has_annotations.get(name) != value
    }
    replaced = {*managed["taints"], *ours["taints"], _identity(STARTUP_TAINT)}
    wanted_taints = [taint for taint in has_taints if _identity(taint) not in replaced] + taints

    if not label_changes and not annotation_changes and describe_taints(wanted_taints) == describe_taints(has_taints):
        return {}
    return {
        # Taints are replaced as a list, so the patch must fail if someone else has changed them since.
        "metadata": {
            "resourceVersion": metadata["resourceVersion"],
            "labels": label_changes,
            "annotations": annotation_changes,
        },
        "spec": {"taints": wanted_taints},
    }


def describe_taints(taints: list[Json]) -> list[str]:
    return sorted(f"{taint['key']}={taint.get('value', '')}:{taint['effect']}" for taint in taints)
