"""The rows that upgrade, back up and restore a cluster of one control plane and one worker."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import lab
from lab import Host

from .timing import Row, blank_lab, floor, playbook

RECOVERY_ROWS = ("backup", "restore", "backup_500mb", "restore_500mb")

# Outside /registry, so that only etcd holds it. Random, so that SSH cannot compress it.
FILL_ETCD = """
import base64, http.client, json, os, ssl
context = ssl.create_default_context(cafile="/etc/kubernetes/pki/etcd/ca.crt")
context.load_cert_chain("/etc/kubernetes/pki/etcd/peer.crt", "/etc/kubernetes/pki/etcd/peer.key")
etcd = http.client.HTTPSConnection("127.0.0.1", 2379, context=context)
for number in range(500):
    pair = {"key": b"/ballast/%d" % number, "value": os.urandom(1_000_000)}
    etcd.request("POST", "/v3/kv/put", json.dumps({key: base64.b64encode(data).decode() for key, data in pair.items()}))
    assert b"revision" in etcd.getresponse().read()
"""


def upgrade_rows(wanted: set[str]) -> Iterator[Row]:
    def upgrading(install: Callable[[], float], upgrade: Callable[[], float]) -> float:
        old, new = lab.KUBE_VERSIONS
        blank_lab(1, 1, old)
        install()
        lab.aim_at(new)
        return upgrade()

    ours = upgrading(partial(playbook, "cluster"), partial(playbook, "upgrade_cluster"))
    yield "upgrade", ours, upgrading(partial(floor, "cluster"), partial(floor, "upgrade"))


def watching_memory(name: str, run: Callable[[], float]) -> float:
    """Prints the size of the largest Ansible, Python or SSH process, on the controller or a host."""
    peak = 0
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run)
        while not wait([running], timeout=0.25).done:
            listed = subprocess.run(["ps", "-eo", "rss=,comm="], capture_output=True, text=True, check=True).stdout
            sizes = (line.split(maxsplit=1) for line in listed.splitlines())
            peak = max(
                peak,
                *(int(size) for size, command in sizes if command.startswith(("ansible", "python", "ssh", "sftp"))),
            )
    print(f"{name}: peak memory {peak >> 10} MiB")
    return running.result()


def recovery_rows(wanted: set[str]) -> Iterator[Row]:
    blank_lab(1, 1)
    playbook("cluster")
    for size in ("", "_500mb"):
        if size and not wanted.intersection(RECOVERY_ROWS[2:]):
            return
        if size:
            Host("cp1").exec("python3", "-", stdin=FILL_ETCD)
        with tempfile.TemporaryDirectory() as directory:
            for name in ("backup", "restore"):
                ours = partial(playbook, name, backup_file=Path(directory, "ours.tar"), restore_confirmation="yes")
                yield name + size, watching_memory(name + size, ours), floor(name, Path(directory, "floor.tar"))
