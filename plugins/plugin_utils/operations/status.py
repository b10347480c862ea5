"""`status`: the report, and what in it needs attention."""

from collections.abc import Iterator

from ..run import certificates, drift, preflight, views
from ..run.hosts import Host, reached
from ..run.state import Json
from ..run.survey import RefusedError
from .work import Request, Work, member_views, running_cluster


def _row(request: Request, label: str, host: Host | None, live: Json) -> Json:
    node, seen = request.inventory["nodes"][label], request.seen.get(label)
    in_cluster = live["nodes"].get(node["name"], {})
    versions = host.seen["versions"] if host else {}
    return {
        "name": node["name"],
        "host": label,
        "role": "control plane" if node["control_plane"] else "worker",
        # A worker that the cluster does not have is not contacted.
        "reachable": bool(host) if seen or in_cluster else None,
        "ready": in_cluster.get("ready"),
        "cordoned": in_cluster.get("cordoned", False),
        "kubelet": in_cluster.get("kubelet") or versions.get("kubelet"),
        "apiserver": (host and host.apiserver_version) or None,
        "containerd": versions.get("containerd"),
        "certificate_days": min(certificates.days_left(host).values(), default=None) if host else None,
    }


def _about_host(request: Request, row: Json, host: Host | None, live: Json, ca_cert: str) -> Iterator[str]:
    node = live["nodes"].get(row["name"])
    if row["reachable"] is False:
        yield "It cannot be reached."
    if host and "trouble" in host.seen:
        yield f"Its control plane is not healthy. {host.seen['trouble']}"
    if node and not node["ready"]:
        yield "Its Node is not Ready."
    if node and (node["tainted"] or not node["admitted"]):
        yield "Its join is unfinished. Run `cluster`."
    if node and node["out_of_service"]:
        yield "A run has taken it out of service, and not put it back."
    if ca_cert and not node:
        yield "It is in the inventory, but not in the cluster. Run `cluster`."
    elif node and row["role"] == "control plane" and row["name"] not in {member["name"] for member in live["members"]}:
        yield "It has no etcd member. Run `cluster`."
    if host:
        yield from preflight.check_identity(host, ca_cert)
        if node and host.is_blank:
            yield "It has been wiped. Run `cluster`."
        elif node and host.node["control_plane"] and not host.seen["etcd_data"]:
            yield "It has lost its etcd data. Run `cluster`."
        if certificates.are_due(host):
            yield f"A certificate has under {certificates.RENEW_WITHIN_DAYS} days left. Run `renew_certs`."
        if host.seen.get("endpoint_trouble"):
            yield f"The endpoint does not answer it: {host.seen['endpoint_trouble']}"


def _about_cluster(request: Request, live: Json) -> Iterator[str]:
    listed = {node["name"] for node in request.inventory["nodes"].values()}
    for name in sorted(live["nodes"].keys() - listed):
        yield f"The Node {name} is in the cluster, but not in the inventory. List it, or run `remove_node`."
    for member in live["members"]:
        title = f"The etcd member {member['name'] or member['address']}"
        if member["name"] not in listed:
            yield f"{title} is in the cluster, but not in the inventory. List it, or run `remove_node`."
        if member["learner"] or not member["alive"]:
            yield f"{title} {'is a learner' if member['alive'] else 'does not answer'}."
    yield from (f"etcd has raised the alarm {alarm}." for alarm in sorted(set(live["alarms"])))
    yield from drift.differences("cluster", request.cluster, live)
    if drift.is_outdated(request.cluster, live) or drift.kube_proxy_change(request.cluster, live):
        yield "The inventory has settings that the cluster has not stored. Run `cluster`."


def status(request: Request) -> Work:
    hosts = reached(request.inventory["nodes"], request.seen)
    try:
        plan = running_cluster(request)
    except RefusedError as refusal:
        live: Json = {"nodes": {}, "members": [], "alarms": []}
        work, ca_cert, attention = Work({}), "", [str(refusal)]
    else:
        live, ca_cert = plan.found.live, plan.found.ca_cert
        nodes = member_views(request.cluster, plan, plan.members)
        work = Work(
            views.cluster_view(request.cluster, plan) | {"containerd_restart_pending": False},
            nodes,
            {"inspect": list(nodes)},
        )
        # Certificates that are due have a line of their own.
        for static_pods in filter(None, (node["static_pods"] for node in nodes.values())):
            static_pods["renew"] = False
        attention = list(_about_cluster(request, live))
    labels = dict.fromkeys([*request.cluster["control_planes"], *request.inventory["limit"]])
    rows = [_row(request, label, hosts.get(label), live) for label in labels]
    for row in rows:
        host = hosts.get(row["host"])
        attention += [f"{row['host']}: {each}" for each in _about_host(request, row, host, live, ca_cert)]
        attention += certificates.beyond_renewal(host) if host else []
    tried = [host.seen["endpoint_trouble"] for host in hosts.values() if "endpoint_trouble" in host.seen]
    work.cluster["report"] = {
        "endpoint": {"address": request.cluster["endpoint"], "ready": bool(tried) and not any(tried)},
        "nodes": rows,
        "etcd": {
            "members": live["members"],
            "leader": next((member["name"] for member in live["members"] if member["leader"]), None),
            "alarms": live["alarms"],
        },
        "attention": attention,
    }
    return work
