import subprocess

from ansible.playbook.play_context import PlayContext
from ansible.plugins.loader import connection_loader
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.transfer import uncompressed


def settings(connection):
    """As ssh itself reads them. With -G it connects to nothing."""
    command = connection._build_command("ssh", "ssh", "-F", "none", "-G", "127.0.0.1")
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return dict(line.split(" ", 1) for line in printed.splitlines())


def test_large_files_bypass_compression_and_keep_the_users_options():
    connection = connection_loader.get("ssh", PlayContext())
    connection.set_options(
        direct={"ssh_args": "-C -o 'ProxyCommand=jump %h'", "ssh_common_args": "-o ControlPath=/shared"}
    )
    usual = settings(connection)

    with uncompressed(connection):
        during = settings(connection)

    assert (usual["compression"], usual["controlpath"]) == ("yes", "/shared")
    assert (during["compression"], during.get("controlpath"), during["proxycommand"]) == ("no", None, "jump %h")
    assert settings(connection) == usual


def test_other_connections_are_left_alone():
    with uncompressed(connection := connection_loader.get("local", PlayContext())):
        assert connection.transport == "local"
