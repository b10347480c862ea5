"""From the inventory and the observations to the work of one run. Pure: it contacts nothing."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from ...module_utils._etcd import has_quorum_without
from ..inventory.findings import some_of
from ..inventory.overlaps import find_overlaps
from ..inventory.settings import Cluster
from . import certificates, drift, preflight
from .hosts import Host, reached
from .state import Inventory, Json, Mode
from .survey import RefusedError, Survey, healthy, refuse, survey


@dataclass
class Plan:
    found: Survey
    hosts: dict[str, Host]
    members: list[str] = field(default_factory=list)
    newcomers: list[str] = field(default_factory=list)
    stale_nodes: list[str] = field(default_factory=list)
    stale_members: list[str] = field(default_factory=list)
    # Control planes that are whole but for their etcd data.
    emptied: list[str] = field(default_factory=list)
    # Hosts that the run leaves out, and ends with a failure for.
    problems: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def healthy(self) -> list[Host]:
        return [host for host in healthy(list(self.hosts.values())) if host.seen["ca_cert"] == self.found.ca_cert]

    @property
    def new_control_planes(self) -> list[Host]:
        return [self.hosts[label] for label in self.newcomers if self.hosts[label].node["control_plane"]]


def _has_finished_joining(cluster: Cluster, node: Json | None) -> bool:
    """The start-up taint marks a worker's unfinished join. With no pod network of ours there is none."""
    return bool(node and not node["tainted"] and (node["admitted"] or cluster["kube_network_plugin"] != "none"))


def unjoined_workers(inventory: Inventory, live: Json) -> list[str]:
    """Who is new, by the cluster's word alone."""
    workers = [label for label in inventory["limit"] if not inventory["nodes"][label]["control_plane"]]
    nodes = {label: live["nodes"].get(inventory["nodes"][label]["name"]) for label in workers}
    return [label for label, node in nodes.items() if not _has_finished_joining(inventory["cluster"], node)]


def is_member(cluster: Cluster, host: Host, found: Survey) -> bool:
    node = found.live["nodes"].get(host.node["name"])
    if not node or not host.has_kubelet:
        return False
    if host.node["control_plane"]:
        member = found.member_at(host.address)
        return bool(node["admitted"] and host.seen["etcd_data"] and member and not member["learner"])
    return _has_finished_joining(cluster, node)


def _check_settings(mode: Mode, inventory: Inventory, found: Survey) -> None:
    cluster = inventory["cluster"]
    if found.founding:
        started_with = found.api_host.seen["versions"].get("kubeadm")
        if found.api_host.is_founding and started_with != cluster["kube_version"]:
            raise RefusedError(
                f"The cluster's creation began with kube_version {started_with}. Set that, and run again."
            )
        return
    refuse("The inventory does not match the cluster.", list(drift.differences(mode, cluster, found.live)))
    if mode == "scale":
        nodes, live = inventory["nodes"], found.live["nodes"]
        listed = [label for label in inventory["limit"] if nodes[label]["control_plane"]]
        if new := [label for label in listed if not live.get(nodes[label]["name"], {}).get("control_plane")]:
            raise RefusedError(
                f"`scale` adds only workers. For the control plane {some_of(new)}, run the `cluster` playbook."
            )


def _findings(inventory: Inventory, plan: Plan) -> dict[str, list[str]]:
    findings: dict[str, list[str]] = defaultdict(list)
    newcomers, live_nodes = set(plan.newcomers), plan.found.live["nodes"]
    holders = {address: name for name, node in live_nodes.items() if node["ready"] for address in node["addresses"]}
    for label, host in plan.hosts.items():
        if mistaken := preflight.check_identity(host, plan.found.ca_cert):
            findings[label] = mistaken
        elif label not in newcomers:
            findings[label] = preflight.check_member(host, live_nodes.get(host.node["name"], {}))
        else:
            findings[label] = preflight.check_newcomer(inventory["cluster"], host)
            name = host.node["name"]
            namesake = live_nodes.get(name)
            if namesake and namesake["ready"] and host.address not in namesake["addresses"]:
                where = ", ".join(namesake["addresses"])
                findings[label].append(f"A Ready node named {name} runs at {where}. Give this host another name.")
            elif namesake and namesake["control_plane"] and not host.node["control_plane"]:
                findings[label].append(f"A control plane of the cluster is named {name}. Give this host another name.")
            if holders.get(host.address, name) != name:
                findings[label].append(
                    f"The Ready node {holders[host.address]} has its address, {host.address}. Correct `ip`."
                )
    for label, finding in preflight.check_together(list(plan.hosts.values()), newcomers):
        findings[label].append(finding)
    return {label: each for label, each in findings.items() if each}


def _preflight(mode: Mode, inventory: Inventory, plan: Plan) -> None:
    findings = _findings(inventory, plan)
    addresses = {label: [node["ip"], node["ip6"]] for label, node in inventory["nodes"].items()}
    for label in plan.newcomers:
        addresses[label] = [plan.hosts[label].address, plan.hosts[label].address6]
    overlaps = find_overlaps(inventory["cluster"], addresses) or inventory["overlaps"]
    if not plan.found.founding:
        # A running cluster has shown that it can live with its ranges.
        plan.warnings += overlaps
        overlaps = []
    # In `scale`, one bad worker holds up no other.
    fatal = {
        label: each for label, each in findings.items() if mode == "cluster" or plan.hosts[label].node["control_plane"]
    }
    refuse(
        "Preflight failed.", [*overlaps, *(f"{label}: {finding}" for label, each in fatal.items() for finding in each)]
    )
    plan.problems |= {label: " ".join(each) for label, each in findings.items()}
    plan.newcomers = [label for label in plan.newcomers if label not in findings]
    plan.warnings += [warning for label in plan.newcomers for warning in preflight.warnings(plan.hosts[label])]


def _own_members(host: Host, members: list[Json]) -> list[Json]:
    """A member has no name until it has started."""
    return [
        each
        for each in members
        if each["name"] == host.node["name"] or (not each["name"] and each["address"] == host.address)
    ]


def _plan_etcd(plan: Plan) -> None:
    joining, members = plan.new_control_planes, plan.found.live["members"]
    theirs = set()
    for host in joining:
        own = _own_members(host, members)
        theirs |= {member["id"] for member in own}
        if not host.seen["etcd_data"] and "etcd" in host.seen["images"] and not plan.found.founding:
            plan.emptied.append(host.label)
            plan.stale_members += [member["id"] for member in own]
        elif not host.seen["etcd_data"]:
            plan.stale_members += [member["id"] for member in own if member["learner"] or not member["alive"]]
        elif not own and not plan.found.founding:
            raise RefusedError(
                f"{host.label} holds the data of an etcd member that is no longer in the cluster. "
                f"Clean it with `reset --limit {host.label}`."
            )
    in_the_way = [
        f"{member['name'] or 'a learner'} at {member['address']}"
        for member in members
        if member["id"] not in theirs and (member["learner"] or not member["alive"])
    ]
    if any(not host.seen["etcd_data"] for host in joining):
        refuse(
            "No control plane can join while these etcd members are down or unfinished. Bring them back, "
            "or take them out with `remove_node`.",
            in_the_way,
        )
    if plan.emptied and not has_quorum_without(members, plan.stale_members, removed=False):
        raise RefusedError(
            f"{some_of(plan.emptied)} lost its etcd data, and the quorum needs the process that still runs there. "
            "Run the `backup` playbook now, and then `restore`."
        )


def make_plan(mode: Mode, inventory: Inventory, seen: dict[str, Json]) -> Plan:
    found = survey(mode, inventory, seen)
    _check_settings(mode, inventory, found)
    plan = Plan(found, reached(inventory["nodes"], seen))
    for label in sorted(unjoined_workers(inventory, found.live) if mode == "scale" else inventory["limit"]):
        if label not in plan.hosts:
            plan.problems[label] = seen[label]["error"]
        else:
            (plan.members if is_member(inventory["cluster"], plan.hosts[label], found) else plan.newcomers).append(
                label
            )
    _preflight(mode, inventory, plan)
    _plan_etcd(plan)
    for label in plan.members:
        plan.warnings += certificates.beyond_renewal(plan.hosts[label])
        if trouble := plan.hosts[label].seen.get("trouble"):
            plan.problems[label] = f"Its control plane is not healthy. {trouble}"
    for label in plan.newcomers:
        host = plan.hosts[label]
        if host.node["name"] in found.live["nodes"] and not host.has_kubelet:
            plan.stale_nodes.append(host.node["name"])
    # etcd takes one learner at a time, so a member that has begun goes first; workers need no order.
    plan.newcomers.sort(
        key=lambda label: (not plan.hosts[label].node["control_plane"], not plan.hosts[label].seen["etcd_data"])
    )
    return plan
