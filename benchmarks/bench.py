"""Times the playbooks beside their floors. ONLY=cluster,scale picks rows, and RUNS=3 reports medians."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import lab
from lab import Host, Playbook, inventory
from lab.playbook import OnlinePlaybook

from .validate import SIZES, measure_validate

FLOOR = Path(__file__).with_name("floor.sh")
REPORT = lab.paths.OUTPUT / "bench.json"
OLD_WORKERS = 1000
FIVE = ("w3", "w4", "w5", "w6", "w7")

type Row = tuple[str, float, float]


def timed(action: Callable[[], object]) -> float:
    started = time.monotonic()
    action()
    return time.monotonic() - started


def playbook(name: str, **variables: object) -> float:
    return timed(lambda: Playbook(name, **variables).succeeds())


def floor(*arguments: str) -> float:
    return timed(lambda: subprocess.run([FLOOR, *arguments], check=True, stdout=subprocess.DEVNULL))


def blank_lab() -> None:
    lab.down()
    lab.up(3, 2)


def adding(names: tuple[str, ...], scale: Callable[[], float]) -> float:
    """Leaves the cluster as it was, so that each measurement starts from the same one."""
    lab.add(*names)
    seconds = scale()
    for name in names:
        inventory.remove(name)
        Host(name).discard()
        lab.kubectl("delete", "node", name)
        lab.kubectl("delete", "pods", "--all-namespaces", f"--field-selector=spec.nodeName={name}", "--force")
    return seconds


def with_old_workers() -> tuple[float, float]:
    """`scale` with nothing to add, with and without 1,000 Nodes that are copies of a real one and have no host."""
    without = statistics.median(playbook("scale") for _ in range(3))
    model = json.loads(lab.kubectl("get", "node", "w1", "--output=json"))
    names = [f"old{number}" for number in range(OLD_WORKERS)]
    # Or the cluster would be busy giving them pods and ranges.
    for host in lab.nodes():
        if host.is_control_plane:
            lab.faults.freeze(host.name, "kube-controller-manager")
    nodes = [model | {"metadata": {"name": name, "labels": model["metadata"]["labels"]}, "spec": {}} for name in names]
    lab.kubectl("create", "--filename=-", stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": nodes}))
    with inventory.editing(inventory.PATH / "hosts.yml") as groups:
        groups["kube_node"]["hosts"] |= dict.fromkeys(names)
    inventory.set_group_vars(kube_network_node_prefix=27)  # Room for them, as far as `scale` checks.
    return statistics.median(playbook("scale") for _ in range(3)), without


def lab_rows(wanted: set[str]) -> Iterator[Row]:
    workers = {name: hosts for name, hosts in (("scale", FIVE[:1]), ("scale_5", FIVE)) if name in wanted}
    floors = {}
    if "cluster" in wanted or workers:
        blank_lab()
        floors["cluster"] = floor("cluster")
        floors |= {name: adding(hosts, partial(floor, "scale", *hosts)) for name, hosts in workers.items()}
    blank_lab()
    install = playbook("cluster")
    yield "cluster", install, floors.get("cluster", 0)
    yield "noop", playbook("cluster"), install
    for name, hosts in workers.items():
        yield name, adding(hosts, lambda: playbook("scale")), floors[name]
    if "scale_1000_old" in wanted:
        yield "scale_1000_old", *with_old_workers()
    if "cluster_no_lb" in wanted:
        blank_lab()
        inventory.set_group_vars(loadbalancer_apiserver=None)
        yield "cluster_no_lb", playbook("cluster"), install
    if "cluster_bundle" in wanted:
        blank_lab()
        with tempfile.TemporaryDirectory() as directory:
            OnlinePlaybook("bundle", bundle_file=f"{directory}/bundle.tar").succeeds()
            yield "cluster_bundle", playbook("cluster", bundle_file=f"{directory}/bundle.tar"), install


LAB_ROWS = ("cluster", "noop", "scale", "scale_5", "scale_1000_old", "cluster_no_lb", "cluster_bundle")
ROWS = (*LAB_ROWS, *(f"validate_{size}" for size in SIZES))


def measure(wanted: set[str]) -> Iterator[Row]:
    for row in measure_validate(size for size in SIZES if f"validate_{size}" in wanted):
        print(f"{row['name']}: peak memory {row['peak_mib']} MiB")
        yield row["name"], row["seconds"], row["floor_seconds"]
    if wanted.intersection(LAB_ROWS):
        try:
            yield from (row for row in lab_rows(wanted) if row[0] in wanted)
        finally:
            lab.down()


def main() -> None:
    only = list(filter(None, os.environ.get("ONLY", "").split(","))) or ROWS
    wanted = {row for row in ROWS if row in only or ("validate" in only and row.startswith("validate"))}
    if unknown := set(only) - {*ROWS, "validate"}:
        raise SystemExit(f"ONLY names {', '.join(sorted(unknown))}. The rows are: {', '.join(ROWS)}")
    samples = defaultdict(list)
    for _ in range(int(os.environ.get("RUNS", "1"))):
        for name, seconds, floor_seconds in measure(wanted):
            print(f"{name}: {seconds:.1f} s beside {floor_seconds:.1f} s", flush=True)
            samples[name].append((seconds, floor_seconds))
    report = []
    print(f"\n{'':16}{'seconds':>9}{'floor':>9}{'ratio':>7}")
    for name in filter(samples.__contains__, ROWS):
        seconds, floor_seconds = (round(statistics.median(column), 2) for column in zip(*samples[name], strict=True))
        print(f"{name:16}{seconds:9.1f}{floor_seconds:9.1f}{seconds / floor_seconds:7.2f}")
        report.append({"name": name, "seconds": seconds, "floor_seconds": floor_seconds})
    REPORT.parent.mkdir(exist_ok=True)
    REPORT.write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    main()
