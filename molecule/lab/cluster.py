"""kubectl for the cluster in the lab, past the load balancer."""

from . import network, paths
from .host import Host
from .lifecycle import nodes
from .process import Command, LabError, run

KUBECONFIG = "/etc/kubernetes/admin.conf"


def command_for(control_plane: Host) -> Command:
    return (
        *network.inside(network.SWITCH),
        *("env", "NO_PROXY=*", paths.KUBECTL),
        f"--kubeconfig={control_plane.path(KUBECONFIG)}",
        f"--server=https://{control_plane.address}:6443",
        "--tls-server-name=kubernetes",  # The certificate may name only the host's other address.
        f"--cache-dir={paths.STATE / 'kubectl-cache'}",
    )


def kubectl_command() -> Command:
    """The start of a kubectl command line for the first control plane that is ready."""
    for host in nodes():
        if host.path(KUBECONFIG).exists() and host.is_running:
            command = command_for(host)
            if run(*command, "get", "--raw=/readyz", "--request-timeout=3s", check=False).returncode == 0:
                return command
    raise LabError("no control plane is ready")


def kubectl(*arguments: str, stdin: str = "") -> str:
    """The output of a kubectl command that must succeed."""
    return run(*kubectl_command(), *arguments, stdin=stdin).stdout
