"""SSH from the machine into the lab."""

import shlex

from . import images, network, paths
from .packages import LOGIN_USER
from .process import run
from .template import render

KEY = paths.STATE / "id_ed25519"
SOCKETS = paths.STATE / "ssh"
CONTROL_PATH = SOCKETS / "%h"


def configure() -> None:
    SOCKETS.mkdir()
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "lab", "-f", KEY)
    netcat = shlex.join(map(str, (*network.inside(network.SWITCH), images.busybox_program(), "nc")))
    config = render("ssh_config", user=LOGIN_USER, key=KEY, netcat=netcat, control_path=CONTROL_PATH)
    paths.SSH_CONFIG.write_text(config)


def public_key() -> str:
    return KEY.with_suffix(".pub").read_text()


def ansible_variables() -> dict[str, object]:
    # Ansible picks its own ControlPath unless it sees one among the arguments.
    arguments = ("-F", str(paths.SSH_CONFIG), "-o", f"ControlPath={CONTROL_PATH}")
    return {"ansible_user": LOGIN_USER, "ansible_ssh_common_args": shlex.join(arguments)}


def disconnect(address_pattern: str) -> None:
    """Close shared connections, which would otherwise hang the next login to a host that was reborn."""
    for socket in SOCKETS.glob(address_pattern):
        run("ssh", "-F", "none", "-S", socket, "-O", "exit", "lab", check=False)  # Its owner may be dead.
