"""kubectl for the cluster in the lab, past the load balancer."""

from pathlib import Path

from . import network, paths
from .host import Host
from .lifecycle import nodes
from .process import Command, LabError, run

KUBECONFIG = "/etc/kubernetes/admin.conf"
CONTROLLER_KUBECTL: Command = (
    *network.inside(network.SWITCH),
    *("env", "NO_PROXY=*", paths.KUBECTL),
    f"--cache-dir={paths.STATE / 'kubectl-cache'}",
)


def command_for(control_plane: Host) -> Command:
    return (
        *CONTROLLER_KUBECTL,
        f"--kubeconfig={control_plane.path(KUBECONFIG)}",
        f"--server=https://{control_plane.address}:6443",
        "--tls-server-name=kubernetes",  # The certificate may name only the host's other address.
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


def kubectl_with(kubeconfig: Path, *arguments: str) -> str:
    """kubectl from the controller's place on the network, with nothing but a kubeconfig."""
    return run(*CONTROLLER_KUBECTL, f"--kubeconfig={kubeconfig}", *arguments).stdout
