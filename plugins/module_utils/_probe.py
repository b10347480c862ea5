"""The pause pod from whose network namespace a node is proven."""

from __future__ import annotations

import hashlib

from ._api import SYSTEM, Api
from ._errors import NotYetError
from ._task import Json


def _name(node: str) -> str:
    # A node's name can be too long to build on.
    return f"evenkeel-probe-{hashlib.sha256(node.encode()).hexdigest()[:12]}"


def remove(api: Api, node: str) -> None:
    api.delete(f"{SYSTEM}/pods/{_name(node)}?gracePeriodSeconds=0")


def ensure(api: Api, node: str, image: str) -> Json:
    pod = api.get(f"{SYSTEM}/pods/{_name(node)}")
    if pod and pod["status"].get("phase") == "Failed":
        remove(api, node)
        raise NotYetError(f"the probe pod failed: {pod['status'].get('message')}")
    restricted = {
        "runAsNonRoot": True,
        "runAsUser": 65535,
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
        "seccompProfile": {"type": "RuntimeDefault"},
    }
    spec = {
        "nodeName": node,
        "tolerations": [{"operator": "Exists"}],
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "containers": [{"name": "pause", "image": image, "securityContext": restricted}],
    }
    metadata = {"name": _name(node), "labels": {"app.kubernetes.io/name": "evenkeel-probe"}}
    return pod or api.create(f"{SYSTEM}/pods", {"metadata": metadata, "spec": spec})
