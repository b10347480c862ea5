"""Questions for hosts."""

import json
from urllib.parse import quote

from cryptography import x509

from lab import Host, faults, gateway

from . import cluster

PLACES = "/etc /usr/local /opt /var/lib/evenkeel /var/lib/kubelet/config.yaml /var/lib/kubelet/kubeadm-flags.env"
PROXY_SECRETS = (gateway.PROXY_PASSWORD, quote(gateway.PROXY_PASSWORD))


def files(name):
    """Size, mode and time of each file that an installer might touch."""
    return set(
        Host(name)
        .exec("sh", "-c", f"find {PLACES} ! -type d -printf '%p %s %m %T@\\n'", check=False)
        .stdout.splitlines()
    )


def pid(name, unit):
    return int(Host(name).exec("systemctl", "show", "--property=MainPID", "--value", unit).stdout)


def environment(name, unit):
    entries = Host(name).exec("cat", f"/proc/{pid(name, unit)}/environ").stdout.split("\0")
    return dict(entry.split("=", 1) for entry in entries if entry)


def processes(names):
    """What a restart of the runtime, the kubelet or any pod would change."""
    services = {(name, unit): pid(name, unit) for name in names for unit in ("containerd", "kubelet")}
    assert all(services.values())
    pods = {
        (pod["metadata"]["name"], pod["metadata"]["uid"]): [
            each["restartCount"] for each in pod["status"]["containerStatuses"]
        ]
        for pod in cluster.pods("--all-namespaces")
        if pod["spec"].get("nodeName") in names
    }
    return services | pods


def logins(name):
    """How often Ansible has run something here."""
    return Host(name).exec("journalctl", "--identifier=sudo", "--output=cat").stdout.count("COMMAND=")


def assert_keeps_secret(name, secrets):
    """Not in the journal, in a process's arguments, or in a file that a user can read."""
    host = Host(name)
    exposed = host.exec("journalctl", "--all", "--output=export").stdout + host.exec("ps", "-eww", "-o", "args").stdout
    assert not [secret for secret in secrets if secret in exposed]
    places = ("/etc", "/run", "/tmp", "/home", "/var/log", "/var/tmp", "/var/lib/evenkeel", "/var/lib/kubelet")
    grep = ("grep", "-rlsF", "--devices=skip", "--file=-", *places)
    assert not host.exec(
        "setpriv", "--reuid=admin", "--regid=admin", "--clear-groups", *grep, stdin="\n".join(secrets), check=False
    ).stdout


def control_plane(names):
    """The process ID of each static pod's program."""
    programs = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
    return {(name, program): faults.process_ids(name, program) for name in names for program in programs}


def restarted(before, programs=("etcd", "kube-apiserver")):
    """The other two exit by themselves if they lead while their apiserver is away."""
    after = control_plane({name for name, _ in before})
    return {key for key in before if after[key] != before[key] and key[1] in programs}


def command_line(name, program):
    return Host(name).shell(f"tr '\\0' ' ' < /proc/$(pidof -s {program})/cmdline")


def served_certificate(name, port):
    pem = Host(name).shell(f"openssl s_client -connect {Host(name).address}:{port} < /dev/null || true")
    return x509.load_pem_x509_certificate(pem.encode())


def age_certificates(name, which, left):
    config = {"apiVersion": "kubeadm.k8s.io/v1beta4", "kind": "ClusterConfiguration", "certificateValidityPeriod": left}
    config["kubernetesVersion"] = Host(name).shell("kubeadm version --output=short").strip()
    Host(name).exec("kubeadm", "certs", "renew", which, "--config=/dev/stdin", stdin=json.dumps(config))
