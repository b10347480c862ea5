# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: kubeadm_join
short_description: Join this host to a cluster, or resume its join
description:
  - Runs C(kubeadm join) with no proxy variable, and retries a passing failure with back-off.
  - A C(JoinConfiguration) with C(controlPlane) makes a control plane. The module adds the C(discovery) section.
  - Refuses a host that belongs to another cluster, leaves a joined node alone, and never deletes etcd's data.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.kubeadm]
options:
  url: {description: "The cluster's endpoint, as C(https://host:port).", type: str, required: true}
  ca_cert: {description: The cluster's CA certificate as PEM text., type: str, required: true}
  token: {description: A bootstrap token., type: str, required: true}
  certificate_key: {description: "The key of the uploaded certificates, for a control plane.", type: str}
  registered:
    description:
      - Whether the cluster has this Node.
      - If not, a kubelet that joined earlier is restarted, to register again.
    type: bool
    default: true
  stage:
    description:
      - V(start) is a worker's whole join. A control plane gets its certificates and manifests.
      - V(etcd) adds a control plane's etcd member. Run it on one host at a time.
      - V(finish) waits for a control plane's apiserver and kubelet, and marks its Node.
    type: str
    choices: [start, etcd, finish, all]
    default: all
"""

EXAMPLES = r"""
- name: Join a worker
  evenkeel.k8s.kubeadm_join:
    url: https://api.example.com:6443
    ca_cert: "{{ lookup('ansible.builtin.file', 'ca.crt') }}"
    token: "{{ join_token }}"
    config:
      - apiVersion: kubeadm.k8s.io/v1beta4
        kind: JoinConfiguration
        nodeRegistration: {name: w1}
"""

RETURN = ""

from ..module_utils import _kubeadm
from ..module_utils._join import Join
from ..module_utils._task import Task, run_module


def join(task: Task) -> None:
    Join(task).converge()


def main() -> None:
    options = {
        "url": {"type": "str", "required": True},
        "ca_cert": {"type": "str", "required": True},
        "token": {"type": "str", "required": True, "no_log": True},
        "certificate_key": {"type": "str", "no_log": True},
        "registered": {"type": "bool", "default": True},
        "stage": {"type": "str", "choices": ["start", "etcd", "finish", "all"], "default": "all"},
    }
    run_module(join, {**_kubeadm.OPTIONS, **options})


if __name__ == "__main__":
    main()
