# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: kubeadm_init
short_description: Create a cluster on this host, or resume its creation
description:
  - Runs C(kubeadm init) with no proxy variable, and retries a passing failure with back-off.
  - Refuses a host with Kubernetes state that the collection did not create, and leaves a finished node alone.
  - It looks at this host only. The C(cluster) playbook first makes sure that no other host holds a cluster.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.kubeadm]
options:
  stage:
    description:
      - V(start) ends with a ready local apiserver, and needs no load balancer.
      - V(finish) runs the phases that go through the endpoint, and installs the add-ons.
    type: str
    choices: [start, finish, all]
    default: all
"""

EXAMPLES = r"""
- name: Create the cluster
  evenkeel.k8s.kubeadm_init:
    config:
      - apiVersion: kubeadm.k8s.io/v1beta4
        kind: InitConfiguration
        nodeRegistration: {name: cp1}
        localAPIEndpoint: {advertiseAddress: 192.0.2.11}
      - apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        kubernetesVersion: v1.34.3
"""

RETURN = r"""
ca_cert: {description: The cluster's CA certificate; empty in check mode on a blank host., returned: success, type: str}
"""

from ..module_utils import _etcd_data, _kubeadm, _record, _systemd
from ..module_utils._api import Api
from ..module_utils._files import flush, read
from ..module_utils._kubeadm import API_PHASES, LOCAL_PHASES, UNUSED_PHASES
from ..module_utils._paths import CA_CERT, ETCD_DATA, KUBELET_CONFIG, KUBERNETES
from ..module_utils._polling import Patience
from ..module_utils._task import Json, Task, run_module


def start_arguments() -> list[str] | None:
    # The kubelet's configuration comes last, and no etcd can have run before it.
    if read(KUBELET_CONFIG) or ETCD_DATA.exists():
        return None
    _kubeadm.discard_unused_files()
    return ["init", _kubeadm.skipping(API_PHASES + UNUSED_PHASES), _kubeadm.RESUMING]


def init(task: Task) -> Json:
    config, stage, timeout = task.params["config"], task.params["stage"], task.params["timeout"]
    node = _kubeadm.document(config, "InitConfiguration")
    _record.refuse_foreign()
    finished = _record.kubernetes_state() and _record.load().get("init") != "unfinished"
    if finished or (task.check_mode and not task.change("kubeadm", "init")):
        return {"ca_cert": read(CA_CERT)}
    if not _record.kubernetes_state():
        _record.claim(node["nodeRegistration"], node["localAPIEndpoint"], founder=True)
    if stage != "finish":
        _kubeadm.run(task, "kubeadm init's local phases", start_arguments, config, _kubeadm.retrying(timeout))
        flush(KUBERNETES)
        _systemd.systemctl("start", "--no-block", "kubelet")
        task.wait("the local apiserver", Api(timeout=5).expect_ready, Patience(timeout))
    if stage != "start":
        arguments = ["init", _kubeadm.skipping(LOCAL_PHASES + UNUSED_PHASES), "--skip-token-print"]
        _kubeadm.run(task, "kubeadm init's API phases", lambda: arguments, config, _kubeadm.retrying(timeout))
        _etcd_data.mark()
        _record.update(init="finished")
    return {"ca_cert": read(CA_CERT)}


def main() -> None:
    run_module(
        init, {**_kubeadm.OPTIONS, "stage": {"type": "str", "choices": ["start", "finish", "all"], "default": "all"}}
    )


if __name__ == "__main__":
    main()
