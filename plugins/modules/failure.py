# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: failure
short_description: Explain why this host failed, and keep the failure for the summary
description:
  - Internal, for C(rescue). The module gathers logs and health checks on the host; its action plugin saves them.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  error: {description: What the failed task said., type: str, required: true}
  endpoint: {description: The cluster's URL., type: str, required: true}
  ca_cert: {description: "The cluster's CA, if the host has none yet.", type: str, required: true}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from collections.abc import Callable

from ..module_utils import _etcd, _kubeadm, _record, _static_pods, _systemd
from ..module_utils._commands import last_lines
from ..module_utils._diagnosis import Evidence, diagnose
from ..module_utils._errors import ClusterError
from ..module_utils._files import read, redact
from ..module_utils._https import expect_ok, trusting
from ..module_utils._paths import CA_CERT, KUBELET_CONFIG, MANIFESTS, STATIC_PODS
from ..module_utils._task import Json, Task, run_module

LINES = 1000


def gather_logs() -> dict[str, str]:
    logs = {
        "kubeadm": read(_kubeadm.LOG),
        **{unit: _systemd.journal(unit, LINES) for unit in ("kubelet", "containerd")},
    }
    for name in STATIC_PODS:
        logs[name] = "\n".join(last_lines(read(file), LINES) for file in _static_pods.log_files(name)[-2:])
    return {name: redact(log) for name, log in logs.items() if log}


def trouble(check: Callable[[], None]) -> str:
    try:
        check()
    except ClusterError as error:
        return str(error)
    return ""


def explain(task: Task) -> Json:
    ca_cert, api_url = read(CA_CERT) or task.params["ca_cert"], _record.load().get("api_url")
    control_plane = bool(api_url and (MANIFESTS / "etcd.yaml").exists())

    def readiness(url: object) -> str:
        return trouble(lambda: expect_ok(f"{url}/readyz", trusting(ca_cert), 3)) if ca_cert else ""

    evidence = Evidence(
        error=task.params["error"],
        logs=gather_logs(),
        kubelet=trouble(lambda: expect_ok("http://127.0.0.1:10248/healthz", None, 3))
        if KUBELET_CONFIG.exists()
        else "",
        etcd=trouble(_etcd.expect_healthy) if control_plane else "",
        apiserver=readiness(api_url) if control_plane else "",
        endpoint=readiness(task.params["endpoint"]),
        control_plane=control_plane,
    )
    cause, next_step = diagnose(evidence)
    return {"cause": cause, "next_step": next_step, "logs": evidence.logs}


def main() -> None:
    run_module(explain, {name: {"type": "str", "required": True} for name in ("error", "endpoint", "ca_cert")})


if __name__ == "__main__":
    main()
