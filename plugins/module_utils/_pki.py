"""The certificates, keys and kubeconfigs that kubeadm makes."""

from __future__ import annotations

import base64
import re
import socket
import ssl
from pathlib import Path

from ._api import credentials
from ._errors import NotYetError
from ._files import read
from ._paths import KUBELET_CERT, KUBERNETES, PKI

AUTHORITIES = ("ca", "front-proxy-ca", "etcd/ca")
# What all control planes share. Everything else can be issued again from it.
SHARED = (*(f"{name}.{kind}" for name in AUTHORITIES for kind in ("crt", "key")), "sa.key", "sa.pub")
_LEAVES = (
    *("apiserver", "apiserver-kubelet-client", "apiserver-etcd-client", "front-proxy-client"),
    *("etcd/server", "etcd/peer", "etcd/healthcheck-client"),
)
_KUBECONFIGS = ("admin", "super-admin", "controller-manager", "scheduler", "kubelet")
_PEM = re.compile(r"(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----")


def issued_files() -> list[Path]:
    pairs = [PKI / f"{name}.{kind}" for name in _LEAVES for kind in ("crt", "key")]
    return pairs + [KUBERNETES / f"{name}.conf" for name in _KUBECONFIGS]


def all_files() -> list[Path]:
    """Users keep files of their own in the same directories."""
    return [*issued_files(), KUBERNETES / "bootstrap-kubelet.conf", *(PKI / name for name in SHARED)]


def certificates() -> dict[str, str]:
    """Each one that this host has, without its key."""
    texts = {name: read(PKI / f"{name}.crt") for name in (*AUTHORITIES, *_LEAVES)}
    for name in _KUBECONFIGS:
        embedded = credentials(read(KUBERNETES / f"{name}.conf")).get("client-certificate-data", "")
        texts[f"{name}.conf"] = base64.b64decode(embedded).decode()
    texts["kubelet"] = read(KUBELET_CERT)
    return {name: found[0] for name, text in texts.items() if (found := _PEM.search(text))}


def expect_served(name: str, address: tuple[str, int], context: ssl.SSLContext) -> None:
    try:
        with socket.create_connection(address, 3) as plain, context.wrap_socket(plain) as peer:
            served = peer.getpeercert(binary_form=True)
    except OSError as error:
        raise NotYetError(f"port {address[1]} does not answer: {error}") from error
    if served != ssl.PEM_cert_to_DER_cert(certificates()[name]):
        raise NotYetError(f"port {address[1]} serves another certificate than {PKI / name}.crt")
