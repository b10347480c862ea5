"""`remove_node`."""

from ...module_utils._etcd import has_quorum_without
from ..inventory.findings import some_of
from ..run import preflight, views
from ..run.plan import Plan
from ..run.schedule import names_in
from ..run.state import Json, host_labels
from ..run.survey import RefusedError, Survey, refuse
from .work import Request, Work, running_cluster


def _target(request: Request, plan: Plan, name: str, label: str | None) -> Json:
    live, host = plan.found.live, plan.hosts.get(label or "")
    addresses = {*live["nodes"].get(name, {}).get("addresses", ()), *([host.address] if host else ())}
    # A member that never started has no name.
    members = [
        each for each in live["members"] if each["name"] == name or (not each["name"] and each["address"] in addresses)
    ]
    return {
        "name": name,
        "label": label,
        "addresses": sorted(addresses),
        "members": [member["id"] for member in members],
        "alive": any(member["alive"] for member in members),
        "cleans": bool(host),
        "storage_dir": host and (host.machine["containerd_root"] or host.node["containerd_storage_dir"]),
    }


def _objections(request: Request, plan: Plan, target: Json) -> list[str]:
    name, host, cluster = target["name"], plan.hosts.get(target["label"]), request.cluster
    if not (target["label"] or target["members"] or name in plan.found.live["nodes"]):
        return [
            f"{name} is neither in the inventory nor in the cluster, which has {some_of(plan.found.live['nodes'])}."
        ]
    if not cluster["local_load_balancer"] and cluster["endpoint_host"] in (name, *target["addresses"]):
        return [f"{name} is the API endpoint, {cluster['endpoint']}, which all nodes use."]
    if host and host.record and host.record["name"] != name:
        return [f"{target['label']} is the node {host.record['name']}, not {name}. Correct the inventory."]
    return [f"{name}: {each}" for each in preflight.check_ownership(host, plan.found.ca_cert)] if host else []


def _check_quorum(members: list[Json], targets: list[Json]) -> None:
    leaving = [member_id for target in targets for member_id in target["members"]]
    if not any(member["id"] not in leaving and not member["learner"] for member in members):
        raise RefusedError("That would remove the last control plane. To end the cluster, run the `reset` playbook.")
    if not has_quorum_without(members, leaving, removed=True):
        down = [member["name"] for member in members if not member["alive"] and member["id"] not in leaving]
        raise RefusedError(
            f"That would lose etcd's quorum, since {some_of(down)} is down. Bring it back, or remove it first."
        )


def _line(target: Json, verb: str) -> str:
    if not target["cleans"]:
        return f"{verb} {target['name']}, without cleaning its host. If that comes back, `reset --limit` cleans it."
    return f"{verb} {target['name']}. Take it out of the inventory, or `cluster` joins it again."


def remove(request: Request) -> Work:
    if not (names := names_in(request.arguments["node"])):
        raise RefusedError("Say which nodes to remove: -e node=NAME,NAME")
    plan = running_cluster(request)
    labels = host_labels(request.inventory, names)
    targets = [_target(request, plan, name, label) for name, label in labels.items()]
    refuse(
        "These nodes cannot be removed.", [each for target in targets for each in _objections(request, plan, target)]
    )
    _check_quorum(plan.found.live["members"], targets)
    if not (staying := [host for host in plan.healthy if host.label not in labels.values()]):
        raise RefusedError("No control plane that stays is healthy and in the inventory, and one has to do the work.")
    plan.found = Survey(staying[0], live=plan.found.live)
    # Dead members first: each one that goes makes the quorum smaller.
    targets.sort(key=lambda target: target["alive"])
    return Work(
        views.cluster_view(request.cluster, plan) | {"leaving": targets},
        stages={} if request.check_mode else {"remove": [request.inventory["anchor"]]},
        intent=[_line(target, "Would drain and remove") for target in targets],
        outcome=[_line(target, "Removed") for target in targets],
    )
