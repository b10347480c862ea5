"""The record, written before kubeadm runs, that makes a node ours."""

from __future__ import annotations

import time

from ._errors import ClusterError
from ._files import read, read_json, write_json
from ._https import host_port
from ._paths import CA_CERT, ETCD_DATA, KUBELET_CONF, MANIFESTS, RECORD, STATIC_PODS
from ._task import Json

FORMAT = 1


def load() -> Json:
    record: Json = read_json(RECORD)
    if record.get("format", FORMAT) > FORMAT:
        raise ClusterError(f"A newer evenkeel.k8s wrote {RECORD}. Update the collection.")
    return record


def update(**fields: object) -> None:
    write_json(RECORD, {**load(), "format": FORMAT, **fields})


def kubernetes_state() -> list[str]:
    """The paths that show that this host is, or was, part of some cluster."""
    manifests = (MANIFESTS / f"{name}.yaml" for name in STATIC_PODS)
    return [str(path) for path in (CA_CERT, KUBELET_CONF, ETCD_DATA, *manifests) if path.exists()]


def refuse_foreign(ca_cert: str | None = None) -> None:
    if not load() and kubernetes_state():
        raise ClusterError(
            f"This host holds Kubernetes state that evenkeel.k8s did not create: {kubernetes_state()[0]}"
        )
    if ca_cert and read(CA_CERT).strip() not in ("", ca_cert.strip()):
        raise ClusterError(f"This host belongs to another cluster: {CA_CERT} is a different CA.")


def claim(registration: Json, api_endpoint: Json | None, *, founder: bool) -> None:
    """Record this node as kubeadm's `nodeRegistration` and `localAPIEndpoint` describe it."""
    flags = {flag["name"]: flag["value"] for flag in registration.get("kubeletExtraArgs", ())}
    api = api_endpoint and host_port(api_endpoint["advertiseAddress"], api_endpoint.get("bindPort", 6443))
    update(
        name=registration["name"],
        address=flags.get("node-ip", "").split(",")[0],
        api_url=api and f"https://{api}",
        init="unfinished" if founder else None,
        since=time.time(),
        etcd_marked=False,
        restoring=False,
    )
