"""What a host's certificates say: how long they last, and which names they hold."""

from datetime import UTC, datetime
from ipaddress import ip_network

lazy from cryptography import x509

from ...module_utils._pki import AUTHORITIES
from ..inventory.addresses import as_ip
from ..inventory.settings import Cluster
from .hosts import Host
from .kubeadm import cluster_configuration

RENEW_WITHIN_DAYS = 120
# A kubelet rotates its own when 10 to 30% of its year is left.
KUBELET_OVERDUE_DAYS = 30


def _load(pem: str) -> x509.Certificate:
    return x509.load_pem_x509_certificate(pem.encode())


def days_left(host: Host) -> dict[str, int]:
    now = datetime.now(UTC)
    return {name: (_load(pem).not_valid_after_utc - now).days for name, pem in host.seen["certificates"].items()}


def are_due(host: Host, within_days: int = RENEW_WITHIN_DAYS) -> bool:
    renewable = (days for name, days in days_left(host).items() if name not in (*AUTHORITIES, "kubelet"))
    return any(days < within_days for days in renewable)


def beyond_renewal(host: Host) -> list[str]:
    """Those that run out soon and that no playbook renews."""
    limits = dict.fromkeys(AUTHORITIES, RENEW_WITHIN_DAYS) | {"kubelet": KUBELET_OVERDUE_DAYS}
    remedies = {"kubelet": "Its kubelet has failed to rotate it; read its log."}
    return [
        f"{host.label}: the certificate {name} has {days} days left. {remedies.get(name, 'Rotate that CA by hand.')}"
        for name, days in days_left(host).items()
        if name in limits and days < limits[name]
    ]


def lacks_or_exceeds_names(cluster: Cluster, host: Host) -> bool:
    """Whether the apiserver's certificate has other names than kubeadm would give it now."""
    if not (pem := host.seen["certificates"].get("apiserver")):
        return False
    held = {
        str(name.value) for name in _load(pem).extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    }
    asked = {str(as_ip(name) or name) for name in cluster_configuration(cluster)["apiServer"]["certSANs"]}
    service = ["kubernetes", "default", "svc", cluster["dns_domain"]]
    always = {
        *(".".join(service[:length]) for length in range(1, 5)),
        *(host.node["name"], host.address, cluster["endpoint_host"]),
        str(ip_network(cluster["kube_service_addresses"])[1]),
    }
    return bool(asked - held or held - asked - always)
