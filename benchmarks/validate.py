"""Times `validate` beside its floor: a playbook with one trivial `run_once` task, on the same inventory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from ipaddress import IPv4Address
from pathlib import Path
from typing import TypedDict

SIZES = (10, 100, 1000, 5000)
CONTROL_PLANES = 3
ANSIBLE_PLAYBOOK = Path(sys.executable).with_name("ansible-playbook")

FLOOR = """\
- hosts: all
  gather_facts: false
  tasks:
    - ansible.builtin.debug:
      run_once: true
"""

SETTINGS = """\
kube_version: 1.34.3
kube_pods_subnet: 10.128.0.0/11
cluster_name: bench.test
dns_domain: "{{ cluster_name }}"
loadbalancer_apiserver: {address: 198.18.0.1, port: 6443}
http_proxy: http://bench:bench-password@proxy.test:3128
https_proxy: "{{ http_proxy }}"
additional_no_proxy: [corp.test, 172.16.0.0/12]
node_labels: {site: one}
"""


class Row(TypedDict):
    name: str
    seconds: float
    floor_seconds: float
    peak_mib: int


def write_inventory(directory: Path, size: int) -> Path:
    hosts = [f"node{number} ip={IPv4Address('198.18.1.0') + number}" for number in range(size)]
    (directory / "group_vars").mkdir()
    (directory / "group_vars" / "k8s_cluster.yml").write_text(SETTINGS)
    inventory = directory / "hosts.ini"
    lines = ["[kube_control_plane]", *hosts[:CONTROL_PLANES], "[kube_node]", *hosts[CONTROL_PLANES:]]
    inventory.write_text("\n".join(lines))
    return inventory


def _measure(inventory: Path, playbook: str | Path) -> tuple[float, int]:
    """Seconds, and the MiB of the largest process."""
    with tempfile.TemporaryFile("w+") as output:
        command: list[str | Path] = [ANSIBLE_PLAYBOOK, "-i", inventory, playbook]
        started = time.monotonic()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - started
        if status:
            output.seek(0)
            raise RuntimeError(f"{playbook} failed:\n{output.read()}")
    return round(seconds, 2), usage.ru_maxrss // 1024


def measure_validate(sizes: Iterable[int] = SIZES) -> list[Row]:
    rows: list[Row] = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as directory:
            inventory = write_inventory(Path(directory), size)
            floor = Path(directory, "floor.yml")
            floor.write_text(FLOOR)
            floor_seconds, _ = _measure(inventory, floor)
            seconds, peak = _measure(inventory, "evenkeel.k8s.validate")
        rows.append({"name": f"validate_{size}", "seconds": seconds, "floor_seconds": floor_seconds, "peak_mib": peak})
    return rows
