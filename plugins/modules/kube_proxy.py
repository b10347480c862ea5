# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: kube_proxy
short_description: Change kube-proxy's configuration, one node at a time
description:
  - Internal. Runs on a control plane. If a pod does not stay up, the previous configuration is put back.
  - A DaemonSet's own roll would stall at a node that is down, and go on past a pod that crashes.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  config: {description: The text of C(config.conf)., type: str, required: true}
  nodes: {description: The Nodes on which to restart it., type: list, elements: str, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

import hashlib
import time
from functools import partial

from ..module_utils._api import NODES, SYSTEM, Api, is_ready, pod_path
from ..module_utils._errors import ClusterError, NotYetError
from ..module_utils._polling import Patience
from ..module_utils._task import Json, Task, run_module

CONFIG_MAP = f"{SYSTEM}/configmaps/kube-proxy"
# On a pod that started with another configuration than the ConfigMap may have now.
STARTED_WITH = "evenkeel.k8s/started-with"
STEADY_SECONDS = 3


def digest(config: str) -> str:
    return hashlib.sha256(config.encode()).hexdigest()[:20]


def pods(api: Api, node: str = "") -> list[Json]:
    selector = f"&fieldSelector=spec.nodeName%3D{node}" if node else ""
    return api.items(f"{SYSTEM}/pods?labelSelector=k8s-app%3Dkube-proxy{selector}")


def started_with(pod: Json) -> str:
    return str(pod["metadata"].get("annotations", {}).get(STARTED_WITH, ""))


def store(api: Api, config: str) -> None:
    data = api.config_map("kube-proxy")
    for pod in pods(api):
        if not started_with(pod):
            api.patch(pod_path(pod), {"metadata": {"annotations": {STARTED_WITH: digest(data["config.conf"])}}})
    api.patch(
        CONFIG_MAP, {"data": {"config.conf": config, "previous.conf": data.get("previous.conf", data["config.conf"])}}
    )


def replace_pod(task: Task, api: Api, node: str, config: str) -> None:
    """kube-proxy has no probe, so it counts as ready while it is about to exit."""

    def attempt() -> None:
        for pod in pods(api, node):
            if started_with(pod) not in ("", digest(config)):
                api.delete(pod_path(pod))
                break
            status = pod["status"].get("containerStatuses", [{}])[0]
            if ended := status.get("lastState", {}).get("terminated") or status.get("state", {}).get("terminated"):
                raise ClusterError(f"kube-proxy on {node} exited with {ended['exitCode']}.")
            if is_ready(pod):
                since = task.poller.progress.setdefault(pod["metadata"]["uid"], time.monotonic())
                if time.monotonic() > since + STEADY_SECONDS:
                    return
        raise NotYetError("its new pod is not up yet")

    task.wait(f"kube-proxy on {node}", attempt, Patience(120))


def roll(task: Task, api: Api) -> None:
    config, progress = task.params["config"], task.poller.progress
    current = task.wait("kube-proxy's configuration", lambda: api.config_map("kube-proxy"))["config.conf"]
    if "queue" not in progress:
        ready = {node["metadata"]["name"] for node in api.items(NODES) if is_ready(node)}
        outdated = {
            pod["spec"]["nodeName"] for pod in pods(api) if (started_with(pod) or digest(current)) != digest(config)
        }
        progress["queue"] = sorted(outdated & ready & set(task.params["nodes"]))
        progress["last"] = outdated == set(progress["queue"])
    if current != config and task.change("apply", "kube-proxy's configuration", current, config):
        task.wait("kube-proxy's configuration", lambda: store(api, config))
    while progress["queue"]:
        if not task.check_mode:
            replace_pod(task, api, progress["queue"][0], config)
        task.change("kube-proxy", progress["queue"].pop(0))
    if progress["last"] and not task.check_mode:
        api.patch(CONFIG_MAP, {"data": {"previous.conf": None}})


def converge(task: Task) -> None:
    api, progress = Api(), task.poller.progress
    if "failure" not in progress:
        try:
            return roll(task, api)
        except ClusterError as error:
            if not progress.get("queue") or "previous.conf" not in (data := api.config_map("kube-proxy")):
                raise
            progress.update(failure=str(error), previous=data["previous.conf"])
            task.wait("kube-proxy's previous configuration", partial(store, api, progress["previous"]))
    replace_pod(task, api, progress["queue"][0], progress["previous"])
    raise ClusterError(f"{progress['failure']}\nIts previous settings are back, and it runs again.")


def main() -> None:
    run_module(
        converge,
        {"config": {"type": "str", "required": True}, "nodes": {"type": "list", "elements": "str", "required": True}},
    )


if __name__ == "__main__":
    main()
