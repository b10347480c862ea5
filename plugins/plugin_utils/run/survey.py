"""Decides, from the control planes' observations, whether there is a cluster and who speaks for it."""

from dataclasses import dataclass, field

from ..inventory.findings import some_of
from .hosts import Host, reached
from .state import Inventory, Json, Mode


class RefusedError(Exception):
    """The run stops before it changes anything."""


@dataclass(frozen=True)
class Survey:
    """`api_host` does the cluster's work. While `founding`, that is the host where init runs."""

    api_host: Host
    founding: bool = False
    live: Json = field(default_factory=lambda: {"nodes": {}, "members": [], "record": {}})

    @property
    def ca_cert(self) -> str:
        return str(self.api_host.seen["ca_cert"])

    def member_at(self, address: str) -> Json:
        return next((member for member in self.live["members"] if member["address"] == address), {})


def refuse(heading: str, lines: list[str]) -> None:
    if lines:
        raise RefusedError("\n- ".join([f"{heading} Nothing was changed.", *lines]))


def healthy(hosts: list[Host]) -> list[Host]:
    return [host for host in hosts if "cluster" in host.seen and not host.is_founding]


def to_revive(inventory: Inventory, seen: dict[str, Json]) -> list[str]:
    """Voting members that are stopped or still starting. They need each other, so they are woken together."""
    hosts = list(reached(inventory["nodes"], seen).values())
    if any(host.record.get("restoring") for host in hosts):
        return []
    asleep = [host for host in hosts if "trouble" in host.seen and not host.is_founding]
    if up := healthy(hosts):
        voters = {member["address"] for member in up[0].seen["cluster"]["members"] if not member["learner"]}
        asleep = [host for host in asleep if host.address in voters and host.seen["ca_cert"] == up[0].seen["ca_cert"]]
    elif len({host.seen["ca_cert"] for host in asleep}) > 1:
        return []
    return [host.label for host in asleep if host.label in inventory["limit"]]


def states(inventory: Inventory, seen: dict[str, Json]) -> str:
    def state(each: Json) -> object:
        return each.get("error") or each.get("trouble") or ("it holds no etcd data" if each["state"] else "it is blank")

    return "".join(
        f"\n- {label}: {state(seen[label])}" for label in inventory["cluster"]["control_planes"] if label in seen
    )


def _founder(inventory: Inventory, seen: dict[str, Json], hosts: list[Host]) -> Host:
    """Init needs proof that no cluster exists anywhere."""
    control_planes = [host for host in hosts if host.node["control_plane"]]
    if len(control_planes) < len(inventory["cluster"]["control_planes"]):
        raise RefusedError(
            "A new cluster is created only when every control plane can be checked for an old one. "
            f"Bring them up, or take them out of the inventory:{states(inventory, seen)}"
        )
    if members := [host.label for host in hosts if host.record and host.seen["ca_cert"]]:
        raise RefusedError(
            f"The control planes are blank, but {some_of(members)} belong to a cluster. Run the `restore` playbook "
            "with a backup, or `reset` to start again."
        )
    if any(host.seen.get("endpoint_answers") for host in control_planes):
        raise RefusedError(
            f"A cluster already answers at {inventory['cluster']['endpoint']}, and no control plane of the inventory "
            "is part of it. Correct loadbalancer_apiserver, or list that cluster's control planes."
        )
    if not (candidates := [host for host in control_planes if host.label in inventory["limit"]]):
        raise RefusedError("There is no cluster yet, and --limit holds no control plane to create it on.")
    return candidates[0]


def survey(mode: Mode, inventory: Inventory, seen: dict[str, Json]) -> Survey:
    hosts = list(reached(inventory["nodes"], seen).values())
    ours = [host for host in hosts if host.node["control_plane"] and host.record]
    holders = [host for host in ours if host.seen["ca_cert"]]
    if len({host.seen["ca_cert"] for host in holders}) > 1:
        raise RefusedError(
            f"The control planes {some_of([host.label for host in holders])} do not all hold the same CA, so they "
            "belong to different clusters. List one cluster's hosts."
        )
    if restoring := [host.label for host in ours if host.record.get("restoring")]:
        raise RefusedError(f"A restore is unfinished on {some_of(restoring)}. Run the `restore` playbook again.")
    if up := healthy(holders):
        member_ids = [{member["id"] for member in host.seen["cluster"]["members"]} for host in up]
        if not set.intersection(*member_ids):
            raise RefusedError(
                f"The etcd members on {some_of([host.label for host in up])} have split into separate clusters."
            )
        return Survey(up[0], live=up[0].seen["cluster"])

    unfinished = [host for host in holders if host.is_founding]
    if mode != "cluster":
        if unfinished or not (holders or any("error" in each for each in seen.values())):
            raise RefusedError("There is no finished cluster. Run the `cluster` playbook.")
        raise RefusedError(
            "No control plane is healthy. Run the `cluster` playbook, which wakes them, or `restore` if most are "
            f"lost:{states(inventory, seen)}"
        )
    if unfinished:
        if unfinished[0].label not in inventory["limit"]:
            raise RefusedError(
                f"The cluster's creation is unfinished on {unfinished[0].label}. Add that host to --limit."
            )
        return Survey(unfinished[0], founding=True)
    if ours and any(host.seen["ca_cert"] or host.seen["etcd_data"] for host in ours):
        raise RefusedError(
            "The cluster exists, but no control plane is healthy. Bring back more than half of its etcd members; "
            f"if they are lost, run the `restore` playbook:{states(inventory, seen)}"
        )
    return Survey(_founder(inventory, seen, hosts), founding=True)
