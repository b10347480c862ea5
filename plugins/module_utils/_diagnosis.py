"""From the evidence of a failed init or join to its likely cause and the next step."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Evidence:
    """The last four fields hold the failure of a health check, or nothing where it passed or does not apply."""

    error: str
    logs: dict[str, str]
    kubelet: str = ""
    etcd: str = ""
    apiserver: str = ""
    endpoint: str = ""
    control_plane: bool = False


def _last_match(pattern: str, text: str) -> str:
    return next((line.strip()[-300:] for line in reversed(text.splitlines()) if re.search(pattern, line)), "")


def diagnose(evidence: Evidence) -> tuple[str, str]:
    """Look from the lowest layer up, since a fault there fails all the checks above it."""
    kubelet_log = evidence.logs.get("kubelet", "")
    pull = _last_match(r"(?i)failed to pull|ErrImagePull", f"{kubelet_log}\n{evidence.error}")
    if "[ERROR " in evidence.error and not pull:
        return "kubeadm's own preflight refused this host.", "Fix what it lists"
    if evidence.kubelet:
        reason = _last_match(r"command failed|failed to run", kubelet_log) or evidence.kubelet
        return f"The kubelet is not running: {reason}", "Read kubelet.log"
    if pull:
        return f"An image cannot be pulled: {pull}", "Check the proxy, kube_image_repo and the registry's credentials"
    if evidence.etcd:
        return (
            f"etcd does not answer: {evidence.etcd}. A slow or stalled disk is the usual reason.",
            "Check the disk under /var/lib/etcd, and read etcd.log",
        )
    if evidence.apiserver:
        return f"etcd is healthy, but the local apiserver is not: {evidence.apiserver}", "Read kube-apiserver.log"
    if evidence.endpoint:
        contrast = "The local apiserver is ready, but the" if evidence.control_plane else "The"
        return (
            f"{contrast} endpoint is not: {evidence.endpoint}",
            "Check that the load balancer forwards to the control planes and that this host can reach it",
        )
    refusal = _last_match("Unable to register node", kubelet_log)
    if refusal and "no Node of that name" in evidence.error:
        return f"The apiserver refuses the Node: {refusal}", "Check the cluster's admission policies and webhooks"
    if re.search(r"(?i)\bDNS\b|probe pod", evidence.error):
        reason = _last_match(r"(?i)cni plugin|failed to setup network|NetworkPluginNotReady", kubelet_log[-4000:])
        return (
            f"The pod network does not work on this node. {reason}".strip(),
            "Check the pod network's agent and kube-proxy on this node, and any firewall between nodes",
        )
    return "None was found: the node's own health checks pass.", "Read kubeadm.log and kubelet.log"
