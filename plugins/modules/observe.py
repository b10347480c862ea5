# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: observe
short_description: See what a host is, and what cluster it holds
description:
  - Internal. Changes nothing. A control plane whose apiserver is ready also describes the cluster.
  - Its action plugin keeps the result for the planner, and takes an unreachable host as an answer.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  storage_dir: {description: Where containerd keeps its data., type: str, required: true}
  control_plane: {description: Whether the inventory lists the host as a control plane., type: bool, required: true}
  endpoint: {description: "A load balancer's URL, which a blank control plane asks for a cluster.", type: str}
  probe:
    description:
      - V(idle) first waits for a kubeadm that an earlier run started.
      - V(endpoint) tries the endpoint that this host uses. V(nodes) tries each Node's address.
      - V(settings) adds each Node's taints, and the labels that we set.
    type: list
    elements: str
    default: []
  patience: {description: Seconds that a control plane may take to become ready., type: float, default: 0}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = r"""
seen: {description: The observation., returned: success, type: dict}
"""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from ..module_utils import (
    _etcd_data,
    _kubeadm,
    _lease,
    _machine,
    _pki,
    _record,
    _releases,
    _static_pods,
    _systemd,
    _trial,
)
from ..module_utils._api import NODES, Api
from ..module_utils._errors import ClusterError, NotYetError
from ..module_utils._etcd import Etcd
from ..module_utils._files import read
from ..module_utils._https import expect_ok, request, trusting, trusting_anyone
from ..module_utils._nodes import managed_part, summarise
from ..module_utils._paths import ADMIN_CONF, CA_CERT, ETCD_DATA, KUBELET_CONF
from ..module_utils._polling import Patience
from ..module_utils._ports import obstacles
from ..module_utils._task import Json, Task, run_module

ELECTION_SECONDS = 25
ANSWERS = (HTTPStatus.OK, HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


def describe_cluster(probe: list[str]) -> Json:
    api, etcd = Api(timeout=5), Etcd()
    if etcd.is_learner():
        raise ClusterError("Its etcd member is still a learner.")
    api.expect_ready()
    whole = {node["metadata"]["name"]: node for node in Api(timeout=120).items(NODES)}
    nodes = {name: summarise(node) for name, node in whole.items()}
    with ThreadPoolExecutor() as pool:
        # Both wait for the same dead hosts.
        silent = pool.submit(silent_nodes, nodes if "nodes" in probe else {})
        return {
            "kubeadm_config": api.config_map("kubeadm-config").get("ClusterConfiguration", ""),
            "kube_proxy": api.config_map("kube-proxy"),
            "record": api.config_map("evenkeel"),
            "holder": _lease.holder(api),
            "nodes": nodes,
            "settings": {name: managed_part(node) for name, node in whole.items() if "settings" in probe},
            "members": etcd.members(),
            "alarms": etcd.alarms(),
            "silent": silent.result(),
        }


def silent_nodes(nodes: Json) -> list[str]:
    kubelets = {
        name: {"address": node["addresses"][0], "port": 10250, "protocol": "tcp"}
        for name, node in nodes.items()
        if node["addresses"]
    }
    return [name for name, obstacle in zip(kubelets, obstacles(list(kubelets.values()))) if obstacle]


def cluster_answers(url: str) -> bool:
    # No CA is known yet and no secret is sent. A false yes only makes the run refuse.
    try:
        return request(f"{url}/version", trusting_anyone(), 3).status in ANSWERS
    except NotYetError:
        return False


def trouble_with(url: str) -> str:
    try:
        expect_ok(f"{url}/readyz", trusting(read(CA_CERT)), 3)
    except NotYetError as error:
        return str(error)
    return ""


def observe_control_plane(task: Task) -> Json:
    probe, patience = task.params["probe"], task.params["patience"]
    # For a moment after etcd's leader dies, every other control plane looks broken too.
    if {"etcd", "kube-apiserver"} <= _static_pods.processes().keys() and not _etcd_data.lacks_its_mark():
        patience = max(patience, ELECTION_SECONDS)
    try:
        cluster = task.wait("the local apiserver", lambda: describe_cluster(probe), Patience(patience))
    except ClusterError as error:
        if _etcd_data.lacks_its_mark():
            return {"etcd_data": False}
        stopped = [name for name in ("containerd", "kubelet") if not _systemd.inspect(name).running]
        return {"trouble": str(error), "stopped": stopped, "unfinished_change": _trial.PENDING.exists()}
    return {"cluster": cluster}


def observe(task: Task) -> Json:
    if "idle" in task.params["probe"]:
        _kubeadm.wait_for_earlier(task, 900)
    record, endpoint = _record.load(), task.params["endpoint"]
    seen = {
        "machine": _machine.describe(task.params["storage_dir"]),
        "record": record,
        "state": _record.kubernetes_state(),
        "ca_cert": read(CA_CERT),
        "etcd_data": ETCD_DATA.exists(),
        "versions": {name: release["version"] for name, release in _releases.installed().items()},
        "images": _static_pods.images(),
        "certificates": _pki.certificates(),
    }
    if record.get("api_url") and seen["etcd_data"] and read(ADMIN_CONF):
        seen.update(observe_control_plane(task))
    elif task.params["control_plane"]:
        seen["fsync_ms"] = _machine.fsync_milliseconds(ETCD_DATA)
        seen["endpoint_answers"] = bool(endpoint) and cluster_answers(endpoint)
    if "endpoint" in task.params["probe"] and seen["ca_cert"]:
        own = re.findall(r"server: (\S+)", read(ADMIN_CONF) or read(KUBELET_CONF))
        seen["endpoint_trouble"] = trouble_with(own[0]) if own else "it has no kubeconfig"
    return {"seen": {**seen, "time": time.time()}}


def main() -> None:
    options = {
        "storage_dir": {"type": "str", "required": True},
        "control_plane": {"type": "bool", "required": True},
        "endpoint": {"type": "str"},
        "probe": {"type": "list", "elements": "str", "default": []},
        "patience": {"type": "float", "default": 0},
    }
    run_module(observe, options)


if __name__ == "__main__":
    main()
