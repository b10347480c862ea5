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
  patience: {description: Seconds that a control plane may take to become ready., type: float, default: 0}
"""

EXAMPLES = ""
RETURN = r"""
seen: {description: The observation., returned: success, type: dict}
"""

import ssl
import time
from http import HTTPStatus

from ..module_utils import _kubeadm, _machine, _record, _releases, _systemd
from ..module_utils._api import CLUSTER_RECORD, NODES, SYSTEM, Api
from ..module_utils._errors import ClusterError, NotYetError
from ..module_utils._etcd import Etcd
from ..module_utils._files import read
from ..module_utils._https import request
from ..module_utils._nodes import summarise
from ..module_utils._paths import ADMIN_CONF, CA_CERT, ETCD_DATA
from ..module_utils._polling import Patience
from ..module_utils._task import Json, Task, run_module


def describe_cluster() -> Json:
    api, etcd = Api(timeout=5), Etcd()
    if etcd.is_learner():
        raise ClusterError("Its etcd member is still a learner.")
    api.expect_ready()
    return {
        "version": api.get("/version")["gitVersion"].lstrip("v"),
        "kubeadm_config": api.get(f"{SYSTEM}/configmaps/kubeadm-config")
        .get("data", {})
        .get("ClusterConfiguration", ""),
        "record": api.get(CLUSTER_RECORD).get("data", {}),
        "nodes": {node["metadata"]["name"]: summarise(node) for node in Api(timeout=120).items(NODES)},
        "members": etcd.members(),
    }


def cluster_answers(url: str) -> bool:
    # No CA is known yet and no secret is sent. A false yes only makes the run refuse.
    anyone = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    anyone.check_hostname, anyone.verify_mode = False, ssl.CERT_NONE
    try:
        return request(f"{url}/version", anyone, 3).status in (
            HTTPStatus.OK,
            HTTPStatus.UNAUTHORIZED,
            HTTPStatus.FORBIDDEN,
        )
    except NotYetError:
        return False


def observe(task: Task) -> Json:
    task.wait("kubeadm, started by an earlier run, to end", _kubeadm.expect_idle, Patience(timeout=900))
    record = _record.load()
    seen = {
        "machine": _machine.describe(task.params["storage_dir"]),
        "record": record,
        "state": _record.kubernetes_state(),
        "ca_cert": read(CA_CERT),
        "etcd_data": ETCD_DATA.exists(),
        "versions": {name: release["version"] for name, release in _releases.installed().items()},
    }
    if record.get("api_url") and seen["etcd_data"] and read(ADMIN_CONF):
        try:
            seen["cluster"] = task.wait("the local apiserver", describe_cluster, Patience(task.params["patience"]))
        except ClusterError as error:
            seen["trouble"] = str(error)
            seen["stopped"] = [name for name in ("containerd", "kubelet") if not _systemd.inspect(name).running]
    elif task.params["control_plane"]:
        seen["fsync_ms"] = _machine.fsync_milliseconds(ETCD_DATA)
        seen["endpoint_answers"] = bool(task.params["endpoint"]) and cluster_answers(task.params["endpoint"])
    return {"seen": {**seen, "time": time.time()}}


def main() -> None:
    options = {
        "storage_dir": {"type": "str", "required": True},
        "control_plane": {"type": "bool", "required": True},
        "endpoint": {"type": "str"},
        "patience": {"type": "float", "default": 0},
    }
    run_module(observe, options)


if __name__ == "__main__":
    main()
