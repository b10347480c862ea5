"""Takes a node out of service and puts it back."""

from __future__ import annotations

from . import _coredns
from ._api import NODES, Api, is_ready, pod_path
from ._errors import ClusterError, NotYetError
from ._nodes import OUT_OF_SERVICE
from ._polling import Patience
from ._task import Json, Task

_OUR_CORDON, _THEIR_CORDON = "uncordon afterwards", "leave cordoned"


def _owner(pod: Json) -> str:
    owners = pod["metadata"].get("ownerReferences", ())
    return next((owner["kind"] for owner in owners if owner.get("controller")), "")


def must_leave(pod: Json) -> bool:
    """A static pod's owner is its Node."""
    return _owner(pod) not in ("DaemonSet", "Node") and pod["status"].get("phase") not in ("Succeeded", "Failed")


def _name(pod: Json) -> str:
    return "{namespace}/{name}".format(**pod["metadata"])


def _patch(api: Api, node: Json, note: str | None, *, unschedulable: bool) -> None:
    metadata = {"resourceVersion": node["metadata"]["resourceVersion"], "annotations": {OUT_OF_SERVICE: note}}
    api.patch(f"{NODES}/{node['metadata']['name']}", {"metadata": metadata, "spec": {"unschedulable": unschedulable}})


def put_back(api: Api, name: str) -> None:
    node = api.get(f"{NODES}/{name}")
    if note := node and node["metadata"].get("annotations", {}).get(OUT_OF_SERVICE):
        _patch(api, node, None, unschedulable=note == _THEIR_CORDON and node["spec"].get("unschedulable", False))


class Drain:
    def __init__(self, task: Task, api: Api, name: str, *, for_good: bool) -> None:
        self._task, self._api, self._name, self._for_good = task, api, name, for_good
        self._state: Json = task.poller.progress.setdefault("drain", {})

    def run(self, timeout: float) -> None:
        self._task.wait(f"the cordon of {self._name}", self._cordon)
        try:
            self._task.wait(f"the drain of {self._name}", self._evict, Patience(timeout, delay=0.5))
        except ClusterError as error:
            if not self._state.get("began here"):
                raise
            self._task.wait(f"the return of {self._name}", lambda: put_back(self._api, self._name))
            raise ClusterError(f"{error}\nThe node is as schedulable as it was before.") from error

    def _cordon(self) -> None:
        node = self._api.get(f"{NODES}/{self._name}")
        if not node:
            return
        note = node["metadata"].get("annotations", {}).get(OUT_OF_SERVICE)
        if not (note and node["spec"].get("unschedulable")):
            self._state["began here"] = not note
            _patch(
                self._api, node, _THEIR_CORDON if node["spec"].get("unschedulable") else _OUR_CORDON, unschedulable=True
            )

    def _leaving(self) -> list[Json]:
        pods = list(filter(must_leave, self._api.pods_on(self._name)))
        if "pods" not in self._state:
            # With nowhere else to go, DNS stays: the node could not be proven without it.
            stays = any(map(_coredns.is_replica, pods)) and not any(map(_coredns.can_host, self._others()))
            # Only these count, since a pod that tolerates the cordon may come straight back.
            self._state["pods"] = [pod["metadata"]["uid"] for pod in pods if not (stays and _coredns.is_replica(pod))]
        return [pod for pod in pods if pod["metadata"]["uid"] in self._state["pods"]]

    def _others(self) -> list[Json]:
        return [node for node in self._api.items(NODES) if node["metadata"]["name"] != self._name]

    def _evict(self) -> None:
        node = self._api.get(f"{NODES}/{self._name}")
        # No kubelet will confirm that a dead node's pods have ended.
        if not node or (self._for_good and not is_ready(node)):
            return
        if obstacles := [f"{_name(pod)} {self._evict_one(pod)}" for pod in self._leaving()]:
            raise NotYetError("; ".join(sorted(obstacles, key=lambda text: "is blocked" not in text)[:5]))

    def _evict_one(self, pod: Json) -> str:
        if "deletionTimestamp" in pod["metadata"]:
            return "is still stopping"
        if _coredns.is_replica(pod) and _coredns.is_last_ready(self._api, pod):
            return "waits for another CoreDNS replica to be ready"
        try:
            eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod["metadata"]["name"]}}
            self._api.create(f"{pod_path(pod)}/eviction", eviction)
        except NotYetError as error:
            return f"is blocked: {str(error).partition(': ')[2]}"
        if not _owner(pod):
            self._task.note("evicted", _name(pod))
        return "is stopping"
