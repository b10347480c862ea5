"""The Kubernetes API, as a control plane reaches it: its own apiserver, with no load balancer in the way."""

from __future__ import annotations

import base64
import json
import os
import re
from http import HTTPStatus
from typing import Any

from . import _record
from ._errors import ClusterError, NotYetError
from ._files import read
from ._https import expect_ok, request, trusting
from ._paths import ADMIN_CONF, CA_CERT, SUPER_ADMIN_CONF
from ._task import Json

NODES = "/api/v1/nodes"
SYSTEM = "/api/v1/namespaces/kube-system"
_OUR_MISTAKES = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)


def credentials(kubeconfig: str) -> dict[str, str]:
    """The base64 fields of a kubeconfig that kubeadm wrote."""
    return dict(re.findall(r"(client-certificate-data|client-key-data|certificate-authority-data): (\S+)", kubeconfig))


def condition(resource: Json, kind: str) -> Json:
    found = (each for each in resource.get("status", {}).get("conditions", ()) if each["type"] == kind)
    return next(found, {})


def pod_path(pod: Json) -> str:
    return "/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"])


def is_ready(resource: Json) -> bool:
    return condition(resource, "Ready").get("status") == "True" and "deletionTimestamp" not in resource["metadata"]


def _reason(body: bytes) -> str:
    """A refused eviction names its disruption budget only among the causes."""
    try:
        status = json.loads(body)
        return " ".join(each["message"] for each in (status, *status.get("details", {}).get("causes", ())))[:400]
    except (ValueError, KeyError):
        return body.decode(errors="replace")[:400]


class Api:
    def __init__(self, timeout: float = 10) -> None:
        record = _record.load()
        # admin.conf has no rights until init has bound its group.
        fields = credentials(read(SUPER_ADMIN_CONF if record.get("init") == "unfinished" else ADMIN_CONF))
        if not record.get("api_url") or not fields:
            raise ClusterError("This task must run on a control plane that evenkeel.k8s built.")
        self.url: str = record["api_url"]
        self._timeout = timeout
        self._tls = trusting(read(CA_CERT))
        with open(os.memfd_create("client"), "wb", buffering=0) as pem:
            pem.write(base64.b64decode(fields["client-certificate-data"]) + base64.b64decode(fields["client-key-data"]))
            self._tls.load_cert_chain(f"/proc/self/fd/{pem.fileno()}")

    def expect_ready(self) -> None:
        expect_ok(f"{self.url}/readyz", self._tls, self._timeout)

    def get(self, path: str) -> Json:
        """The object, or an empty one where there is none."""
        return self._call("GET", path)

    def items(self, path: str) -> list[Json]:
        return list(self.get(path)["items"])

    def pods_on(self, node: str) -> list[Json]:
        return self.items(f"/api/v1/pods?fieldSelector=spec.nodeName%3D{node}")

    def config_map(self, name: str) -> dict[str, str]:
        return dict(self.get(f"{SYSTEM}/configmaps/{name}").get("data", {}))

    def create(self, path: str, resource: Json) -> Json:
        return self._call("POST", path, resource)

    def patch(self, path: str, patch: Json) -> Json:
        return self._call("PATCH", path, patch, "application/merge-patch+json")

    def delete(self, path: str) -> None:
        self._call("DELETE", path)

    def _call(self, method: str, path: str, body: Any = None, content_type: str = "application/json") -> Json:
        payload = None if body is None else json.dumps(body).encode()
        response = request(
            self.url + path,
            self._tls,
            self._timeout,
            method=method,
            body=payload,
            headers={"Content-Type": content_type},
        )
        if response.status == HTTPStatus.NOT_FOUND and method in ("GET", "DELETE"):
            return {}
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            error = ClusterError if response.status in _OUR_MISTAKES else NotYetError
            raise error(f"{method} {path} got status {response.status}: {_reason(response.body)}")
        answer: Json = json.loads(response.body)
        return answer
