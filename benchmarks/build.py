"""The rows that build and scale a cluster."""

import json
import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial

import lab
from lab import Host, inventory
from lab.playbook import OnlinePlaybook

from .timing import Row, blank_lab, floor, playbook

OLD_WORKERS = 1000
FIVE = ("w3", "w4", "w5", "w6", "w7")
ROWS = (
    "cluster",
    "noop",
    "status",
    "scale",
    "scale_5",
    "remove_node",
    "scale_1000_old",
    "cluster_no_lb",
    "cluster_bundle",
)
# Control planes, workers, and the seconds added to each round trip of SSH.
SHAPES = {"cluster_1_host": (1, 0, 0), "cluster_13_hosts": (3, 10, 0), "cluster_slow_ssh": (3, 2, 0.05)}


def adding(names: tuple[str, ...], scale: Callable[[], float], remove: Callable[[str], float]) -> tuple[float, float]:
    """Times the addition, and the removal of one. The cluster is then as it was, for the next measurement."""
    lab.add(*names)
    seconds = scale(), remove(names[0])
    for name in names:
        inventory.remove(name)
        Host(name).discard()
        lab.kubectl("delete", "node", name, "--ignore-not-found")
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


def rows(wanted: set[str]) -> Iterator[Row]:
    workers: dict[str, tuple[str, ...]] = {"scale": FIVE[:1]} if wanted & {"scale", "remove_node"} else {}
    workers |= {"scale_5": FIVE} if "scale_5" in wanted else {}
    install_floor, floors = 0.0, {}
    if "cluster" in wanted or workers:
        blank_lab()
        install_floor = floor("cluster")
        for name, hosts in workers.items():
            floors[name] = adding(hosts, partial(floor, "scale", *hosts), partial(floor, "remove"))
    blank_lab()
    yield "cluster", (install := playbook("cluster")), install_floor
    yield "noop", (noop := playbook("cluster")), install
    yield "status", playbook("status"), noop
    for name, hosts in workers.items():
        added, removed = adding(hosts, partial(playbook, "scale"), lambda node: playbook("remove_node", node=node))
        yield name, added, floors[name][0]
        if name == "scale":
            yield "remove_node", removed, floors[name][1]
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


def shape_rows(wanted: set[str]) -> Iterator[Row]:
    def install(name: str, run: Callable[[], float]) -> float:
        control_planes, workers, delay = SHAPES[name]
        blank_lab(control_planes, workers)
        if delay:
            lab.faults.delay_ssh(delay)
        return run()

    for name in filter(wanted.__contains__, SHAPES):
        yield name, install(name, partial(playbook, "cluster", "--forks=20")), install(name, partial(floor, "cluster"))
