"""What each playbook's planner is given, and what it gives back."""

from dataclasses import dataclass, field

from ..inventory.settings import Cluster
from ..run import preflight, views
from ..run.hosts import reached
from ..run.plan import Plan, is_member
from ..run.state import Inventory, Json, Mode
from ..run.survey import refuse, survey


@dataclass(frozen=True)
class Request:
    mode: Mode
    inventory: Inventory
    seen: dict[str, Json]
    arguments: Json = field(default_factory=dict)
    check_mode: bool = False

    @property
    def cluster(self) -> Cluster:
        return self.inventory["cluster"]


@dataclass
class Work:
    cluster: Json
    nodes: dict[str, Json] = field(default_factory=dict)
    # The hosts of each play.
    stages: dict[str, list[str]] = field(default_factory=dict)
    newcomers: list[str] = field(default_factory=list)
    # Hosts that the run leaves out, and ends with a failure for.
    problems: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # Lines for the summary: of check mode, and of a run that no failure has halted.
    intent: list[str] = field(default_factory=list)
    outcome: list[str] = field(default_factory=list)


def running_cluster(request: Request) -> Plan:
    """For playbooks that add no node: the cluster, and those of its members that were reached within --limit."""
    found = survey(request.mode, request.inventory, request.seen)
    plan = Plan(found, reached(request.inventory["nodes"], request.seen))
    in_limit = set(request.inventory["limit"])
    plan.members = [
        label
        for label, host in plan.hosts.items()
        if label in in_limit
        and is_member(request.cluster, host, found)
        and not preflight.check_identity(host, found.ca_cert)
    ]
    return plan


def member_views(cluster: Cluster, plan: Plan, labels: list[str]) -> dict[str, Json]:
    return {label: views.node_view(cluster, plan, plan.hosts[label], member=True) for label in labels}


def refuse_hosts(heading: str, findings: dict[str, list[str]]) -> None:
    refuse(heading, [f"{label}: {finding}" for label, each in findings.items() for finding in each])


def unreachable(request: Request) -> dict[str, str]:
    return {label: seen["error"] for label, seen in request.seen.items() if "error" in seen}
