"""Large files between the controller and a host."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from ansible.plugins.connection import ConnectionBase


@contextmanager
def uncompressed(connection: ConnectionBase) -> Iterator[None]:
    """Ansible's default `ssh -C` spends longer on zlib than a site's network does on the bytes."""
    usual = connection.get_option("ssh_args") if connection.transport == "ssh" else None
    arguments = shlex.split(usual or "")
    if "-C" not in arguments:
        yield
        return
    # The shared connection compresses already, so these files get their own.
    connection.set_option("ssh_args", shlex.join(["-oControlPath=none", *(each for each in arguments if each != "-C")]))
    try:
        yield
    finally:
        connection.set_option("ssh_args", usual)
