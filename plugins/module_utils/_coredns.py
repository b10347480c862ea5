"""CoreDNS, as the API shows it."""

from __future__ import annotations

from ._api import SYSTEM, Api, is_ready
from ._errors import NotYetError
from ._task import Json

_TOLERATED = ("node-role.kubernetes.io/control-plane", "CriticalAddonsOnly")


def replicas(api: Api) -> list[Json]:
    pods = api.items(f"{SYSTEM}/pods?labelSelector=k8s-app%3Dkube-dns")
    return [
        pod for pod in pods if "deletionTimestamp" not in pod["metadata"] and pod["status"].get("phase") != "Failed"
    ]


def ready_replicas(api: Api) -> list[Json]:
    pods = replicas(api)
    ready = [pod for pod in pods if is_ready(pod)]
    if not ready:
        raise NotYetError("; ".join(map(explain, pods)) or "there is no CoreDNS pod")
    return ready


def explain(pod: Json) -> str:
    """Why a pod is not ready, in the API's words."""
    status = pod["status"]
    waiting = [each["state"]["waiting"] for each in status.get("containerStatuses", ()) if "waiting" in each["state"]]
    unmet = [each for each in status.get("conditions", ()) if each["status"] != "True"]
    reason = next((each.get("message") or each.get("reason") for each in (*waiting, *unmet)), None)
    return f"{pod['metadata']['name']} is {status.get('phase')}: {reason or 'no reason given'}"


def can_host(node: Json) -> bool:
    """Whether the scheduler may put a replica there."""
    taints = node["spec"].get("taints", ())
    return all(taint["key"] in _TOLERATED or taint["effect"] == "PreferNoSchedule" for taint in taints) and is_ready(
        node
    )


def is_replica(pod: Json) -> bool:
    metadata = pod["metadata"]
    return bool(metadata["namespace"] == "kube-system" and metadata.get("labels", {}).get("k8s-app") == "kube-dns")


def wanted_replicas(api: Api) -> int:
    return int(api.get("/apis/apps/v1/namespaces/kube-system/deployments/coredns").get("spec", {}).get("replicas", 0))


def is_last_ready(api: Api, pod: Json) -> bool:
    """Whether DNS would have a gap without this pod that waiting can avoid."""
    ready = [each["metadata"]["uid"] for each in replicas(api) if is_ready(each)]
    return ready == [pod["metadata"]["uid"]] and wanted_replicas(api) > 1
