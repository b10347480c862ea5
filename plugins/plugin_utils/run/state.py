"""What one run has learned so far. It lives in host variables, which is all that Ansible's plays share."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypedDict

from ansible import constants
from ansible.vars.hostvars import HostVars

# Every task imports this file anew, and needs these only as types.
lazy from ..inventory.settings import Cluster, Node

type Json = dict[str, Any]
type Mode = Literal[
    "cluster", "scale", "status", "remove_node", "reset", "renew_certs", "upgrade_cluster", "backup", "restore"
]
type Journal = list[list[str]]

NEED_ONE_CONTROL_PLANE = ("scale", "backup")


class Inventory(TypedDict):
    anchor: str
    limit: list[str]
    cluster: Cluster
    nodes: dict[str, Node]
    overlaps: list[str]


def scratch_directory(name: str) -> Path:
    """Ansible removes it when the playbook ends."""
    return Path(vars(constants)["DEFAULT_LOCAL_TMP"], name)


def bundle_directory() -> Path:
    return scratch_directory("bundle")


@dataclass
class Run:
    hostvars: HostVars

    @cached_property
    def _shared(self) -> Json:
        return self._variables("localhost")

    def _variables(self, host: str) -> Json:
        variables: Any = self.hostvars.raw_get(host)
        return dict(variables)

    @property
    def inventory(self) -> Inventory:
        inventory: Inventory = self._shared["_evenkeel_inventory"]
        return inventory

    @property
    def mode(self) -> Mode:
        mode: Mode = self._shared["_evenkeel_run"]["mode"]
        return mode

    @property
    def arguments(self) -> Json:
        return dict(self._shared["_evenkeel_run"]["arguments"])

    @property
    def plan(self) -> Json:
        return dict(self._shared["_evenkeel_plan"])

    def stamped(self, name: str, value: object) -> dict[str, object]:
        """A variable that only this run reads: one playbook may import several of ours."""
        return {name: {"run": self._shared["_evenkeel_run"]["id"], "value": value}}

    def _stamped_value(self, host: str, name: str) -> Any:
        stored = self._variables(host).get(name)
        return stored["value"] if stored and stored["run"] == self._shared["_evenkeel_run"]["id"] else None

    def seen(self, hosts: list[str]) -> dict[str, Json]:
        """The observations of those of `hosts` that were asked. An unreachable host's holds only `error`."""
        return {host: seen for host in hosts if (seen := self._stamped_value(host, "_evenkeel_seen"))}

    def journal(self, host: str) -> Journal:
        return list(self._stamped_value(host, "_evenkeel_journal") or ())

    def journals(self) -> dict[str, Journal]:
        return {host: self.journal(host) for host in (*self.plan["nodes"], self.inventory["anchor"])}


def host_labels(inventory: Inventory, names: list[str]) -> dict[str, str | None]:
    """For each inventory name or Node name: the Node's name, and its host if the inventory has it."""
    nodes = inventory["nodes"]
    known = {spelling.lower(): label for label, node in nodes.items() for spelling in (node["name"], label)}
    labels = {name: name if name in nodes else known.get(name.lower()) for name in names}
    return {nodes[label]["name"] if label else name.lower(): label for name, label in labels.items()}
