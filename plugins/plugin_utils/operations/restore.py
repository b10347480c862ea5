"""`restore`."""

import secrets
from collections.abc import Iterator
from pathlib import Path

from ...module_utils._archive import BACKUP
from ...module_utils._https import host_port
from ..bundle.supply import supply
from ..inventory.findings import some_of
from ..inventory.versions import numbers
from ..run import drift, preflight, views
from ..run.hosts import Host, reached
from ..run.plan import Plan
from ..run.state import Json
from ..run.survey import RefusedError, Survey, healthy, refuse, states
from .work import Request, Work, refuse_hosts


def _mismatches(request: Request, index: Json, hosts: list[Host]) -> Iterator[str]:
    version = index["kube_version"]
    if strangers := [
        host.label for host in hosts if host.seen["ca_cert"].strip() not in ("", index["ca_cert"].strip())
    ]:
        yield f"It is of another cluster: its CA is not the one on {some_of(strangers)}."
    elif version != request.cluster["kube_version"]:
        yield f"It is of Kubernetes {version}, and kube_version is {request.cluster['kube_version']}."
    elif newer := [
        host.label for host in hosts if numbers(host.seen["versions"].get("kubelet", ""))[:2] > numbers(version)[:2]
    ]:
        yield f"It is of Kubernetes {version}, and {some_of(newer)} runs a newer minor. `reset` those first."
    else:
        yield from drift.fixed_differences(request.cluster, index)


def _refuse_a_second_cluster(request: Request, control_planes: list[Host]) -> None:
    """An old member that this run does not stop would carry on with the old state."""
    listed = request.cluster["control_planes"]
    if len(control_planes) < len(listed) or not set(listed) <= set(request.inventory["limit"]):
        raise RefusedError(
            "A restore needs every control plane, in reach and in --limit. If one is gone for good, take it out of "
            f"the inventory, and never start it again with its data:{states(request.inventory, request.seen)}"
        )
    names = {host.node["name"] for host in control_planes}
    members = [member for host in healthy(control_planes) for member in host.seen["cluster"]["members"]]
    if unlisted := {member["name"] for member in members if member["alive"]} - names:
        raise RefusedError(
            f"The etcd member {some_of(unlisted)} runs and is not in the inventory. List it, or run `remove_node`."
        )
    if all(host.seen.get("endpoint_answers") for host in control_planes):
        raise RefusedError(
            f"A cluster answers at {request.cluster['endpoint']}, and no control plane of the inventory is part of it. "
            "List its control planes."
        )


def _aftermath(request: Request, index: Json) -> Iterator[str]:
    labels = {node["name"]: label for label, node in request.inventory["nodes"].items() if not node["control_plane"]}
    if later := [labels[name] for name in labels.keys() - set(index["nodes"])]:
        yield f"Not in the backup: {some_of(later)}. Run `cluster` to join them."
    if gone := set(index["nodes"]) - {node["name"] for node in request.inventory["nodes"].values()}:
        yield f"In the backup, but not in the inventory: {some_of(gone)}. Run `remove_node` for them."


def _plan(request: Request, index: Json, hosts: dict[str, Host]) -> Plan:
    control_planes = [host for host in hosts.values() if host.node["control_plane"]]
    _refuse_a_second_cluster(request, control_planes)
    blank = [host.label for host in control_planes if not host.has_kubelet]
    findings = {host.label: preflight.check_identity(host, index["ca_cert"]) for host in control_planes}
    for label in blank:
        findings[label] += preflight.check_newcomer(request.cluster, hosts[label])
    for label, finding in preflight.check_together(list(hosts.values()), set(blank)):
        findings[label].append(finding)
    refuse_hosts("Preflight failed.", findings)
    found = Survey(control_planes[0], live={"nodes": {}, "members": [], "record": index["record"]})
    return Plan(found, hosts, members=[host.label for host in control_planes if host.has_kubelet], newcomers=blank)


def restore(request: Request) -> Work:
    cluster = request.cluster
    if not cluster["backup_file"]:
        raise RefusedError("Say which backup to restore: -e backup_file=PATH")
    file = Path(cluster["backup_file"]).expanduser().absolute()
    index, hosts = BACKUP.verify(file), reached(request.inventory["nodes"], request.seen)
    refuse(f"{file} does not fit this cluster.", list(_mismatches(request, index, list(hosts.values()))))
    plan, labels = _plan(request, index, hosts), cluster["control_planes"]
    peers = {hosts[label].node["name"]: hosts[label].address for label in labels}
    what = f"the state of {index['created']} on {some_of(labels)}"
    view = views.cluster_view(cluster, plan) | {
        "ca_cert": index["ca_cert"],
        "apiservers": {name: host_port(peers[name], cluster["kube_apiserver_port"]) for name in sorted(peers)},
        "restore": {"file": str(file), "peers": peers, "cluster_id": secrets.token_hex(8)},
        "question": f"This replaces everything in the cluster with {what}.",
        "spreads_dns": False,
    }
    nodes = {label: views.node_view(cluster, plan, hosts[label], member=label in plan.members) for label in labels}
    supply(cluster, plan, view, nodes)
    for node in nodes.values():
        node["pulls_images"] = True
    stages = {"confirm": [request.inventory["anchor"]], "ports": plan.newcomers, "prepare": plan.newcomers}
    stages |= dict.fromkeys(("images", "restore", "prove", "settle"), labels) | {"settle_cluster": labels[:1]}
    aftermath = list(_aftermath(request, index))
    return Work(
        view,
        nodes,
        {} if request.check_mode else stages,
        intent=[f"Would restore {what}.", *aftermath],
        outcome=[f"Restored {what}.", *aftermath],
    )
