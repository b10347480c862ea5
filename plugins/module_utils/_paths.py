"""Where things live on a node."""

from __future__ import annotations

from pathlib import Path

BIN = Path("/usr/local/bin")
UNITS = Path("/etc/systemd/system")

STATE = Path("/var/lib/evenkeel")
RECORD = STATE / "node.json"
RELEASES = STATE / "releases.json"
RUN = Path("/run/evenkeel")
BACKUPS = Path("/var/backups/evenkeel")
MODULES_FILE = Path("/etc/modules-load.d/evenkeel.conf")
# Sorts after 99-sysctl.conf, where hardening guides turn forwarding off.
SYSCTL_FILE = Path("/etc/sysctl.d/99-zz-evenkeel.conf")
NETWORK_MANAGER_FILE = Path("/etc/NetworkManager/conf.d/evenkeel.conf")

KUBERNETES = Path("/etc/kubernetes")
MANIFESTS = KUBERNETES / "manifests"
PKI = KUBERNETES / "pki"
CA_CERT = PKI / "ca.crt"
ADMIN_CONF = KUBERNETES / "admin.conf"
SUPER_ADMIN_CONF = KUBERNETES / "super-admin.conf"
KUBELET_CONF = KUBERNETES / "kubelet.conf"
BOOTSTRAP_CONF = KUBERNETES / "bootstrap-kubelet.conf"

KUBELET_CONFIG = Path("/var/lib/kubelet/config.yaml")
KUBELET_CERT = Path("/var/lib/kubelet/pki/kubelet-client-current.pem")
KUBELET_FLAGS = Path("/var/lib/kubelet/kubeadm-flags.env")
ETCD_DATA = Path("/var/lib/etcd/member")
POD_LOGS = Path("/var/log/pods")

STATIC_PODS = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
