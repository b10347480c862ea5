"""Real kubeadm clusters on one machine. See docs/lab.md."""

from . import faults, gateway, inventory
from .cluster import kubectl, kubectl_command
from .host import Host
from .images import BUSYBOX_IMAGE
from .lifecycle import add, aim_at, down, nodes, up
from .playbook import Playbook
from .process import LabError, wait_until
from .upstream import DEFAULT_KUBE_VERSION, KUBE_VERSIONS

__all__ = [
    "BUSYBOX_IMAGE",
    "DEFAULT_KUBE_VERSION",
    "KUBE_VERSIONS",
    "Host",
    "LabError",
    "Playbook",
    "add",
    "aim_at",
    "down",
    "faults",
    "gateway",
    "inventory",
    "kubectl",
    "kubectl_command",
    "nodes",
    "up",
    "wait_until",
]
