"""`reset`."""

from ..inventory.findings import some_of
from ..run import preflight
from ..run.hosts import Host, reached
from ..run.survey import RefusedError, healthy
from .work import Request, Work, refuse_hosts, unreachable


def _refuse_foreign(hosts: list[Host], chosen: list[Host]) -> None:
    holders = [host for host in hosts if host.record and host.seen["ca_cert"]]
    control_planes = [host for host in holders if host.node["control_plane"]]
    authorities = [host.seen["ca_cert"] for host in healthy(control_planes) or control_planes or holders]
    ca_cert = max(authorities, key=authorities.count, default="")
    findings = {host.label: preflight.check_ownership(host, ca_cert) for host in chosen}
    for host in () if control_planes else chosen:
        if host.seen.get("endpoint_trouble") == "":
            findings[host.label].append(
                "Its cluster lives, on control planes that this run did not reach or does not list."
            )
    refuse_hosts("These hosts are not this cluster's to reset.", findings)


def _refuse_members(request: Request, hosts: list[Host], chosen: list[Host]) -> None:
    """Under --limit, the rest of the cluster is meant to go on."""
    in_limit = set(request.inventory["limit"])
    if up := healthy(hosts):
        live = up[0].seen["cluster"]
        names = {*live["nodes"], *(member["name"] for member in live["members"])}
        left_out = {node["name"] for label, node in request.inventory["nodes"].items() if label not in in_limit}
        members = (
            [host.label for host in chosen if host.record and host.record["name"] in names] if left_out & names else []
        )
    else:
        others = [seen for label, seen in request.seen.items() if label not in in_limit]
        spared = any("error" in seen or seen["etcd_data"] for seen in others)
        members = [host.label for host in chosen if host.seen["etcd_data"] and spared]
    if members:
        raise RefusedError(
            f"{some_of(members)} belongs to a cluster that --limit leaves standing. Run the `remove_node` playbook "
            f"with -e node={','.join(members)}, or `reset` with no --limit to end the cluster."
        )


def reset(request: Request) -> Work:
    hosts, in_limit = list(reached(request.inventory["nodes"], request.seen).values()), set(request.inventory["limit"])
    chosen = [host for host in hosts if host.label in in_limit]
    _refuse_foreign(hosts, chosen)
    _refuse_members(request, hosts, chosen)
    used = [host for host in chosen if host.seen["record"] or host.seen["versions"]]
    nodes = {
        host.label: {
            "control_plane": host.node["control_plane"],
            "storage_dir": host.machine["containerd_root"] or host.node["containerd_storage_dir"],
        }
        for host in used
    }
    question = f"This deletes Kubernetes and its etcd data on {some_of(nodes)}."
    return Work(
        {"pod_ranges": request.cluster["pod_ranges"], "question": question},
        nodes,
        {"confirm": [request.inventory["anchor"]] if used and not request.check_mode else [], "reset": list(nodes)},
        problems={label: error for label, error in unreachable(request).items() if label in in_limit},
        intent=[] if used else ["Nothing to reset."],
        outcome=[] if used else ["Nothing to reset."],
    )
