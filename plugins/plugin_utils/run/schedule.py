"""Which hosts each play runs on."""

from ..inventory.values import Invalid, list_of, text
from .hosts import reached
from .plan import unjoined_workers
from .state import NEED_ONE_CONTROL_PLANE, Journal, Json, Run, host_labels
from .survey import healthy, to_revive

_READ_FROM_JOURNALS = ("failed", "halted", "release", "restart")
# Here a host only stands for the cluster, so its own failure as a worker does not count.
_FOR_THE_CLUSTER = ("network", "forget", "configure", "settle_cluster")


def names_in(argument: object) -> list[str]:
    try:
        return list_of(text)(argument)
    except Invalid:
        return []


def entries(journal: Journal, kind: str) -> list[str]:
    return list(dict.fromkeys(what for each, what in journal if each == kind))


def _having(journals: dict[str, Journal], *kinds: str) -> list[str]:
    return [label for label, journal in journals.items() if any(kind in kinds for kind, _ in journal)]


def _of_interest(run: Run) -> list[str]:
    """The hosts that the playbook needs to see, whatever --limit says."""
    control_planes = run.inventory["cluster"]["control_planes"]
    named = host_labels(run.inventory, names_in(run.arguments.get("node"))).values()
    return list(dict.fromkeys([*control_planes, *filter(None, named)]))


def to_survey(run: Run) -> list[str]:
    """The hosts that are asked by delegation, since --limit hides them or one healthy control plane will do."""
    in_limit = set() if run.mode in NEED_ONE_CONTROL_PLANE else set(run.inventory["limit"])
    return [label for label in _of_interest(run) if label not in in_limit]


def _live(run: Run) -> Json:
    up = healthy(list(reached(run.inventory["nodes"], run.seen(run.inventory["cluster"]["control_planes"])).values()))
    return dict(up[0].seen["cluster"]) if up else {}


def to_observe(run: Run) -> list[str]:
    match run.mode:
        case "scale":
            return unjoined_workers(run.inventory, live) if (live := _live(run)) else []
        case "backup" | "status" | "remove_node" | "renew_certs":
            surveyed = to_survey(run)
            return [label for label in _of_interest(run) if label not in surveyed]
    return run.inventory["limit"]


def answering_workers(run: Run) -> list[str]:
    """A control plane has tried them all at once, so that SSH need not wait for each dead one."""
    if run.mode != "status" or not (live := _live(run)):
        return []
    answering, nodes = live["nodes"].keys() - set(live["silent"]), run.inventory["nodes"]
    return [
        label
        for label in run.inventory["limit"]
        if not nodes[label]["control_plane"] and nodes[label]["name"] in answering
    ]


def observations(run: Run) -> dict[str, Json]:
    return run.seen(to_survey(run) + to_observe(run) + answering_workers(run))


def failures(run: Run, journals: dict[str, Journal]) -> dict[str, str]:
    failed = {label: "\n".join(found) for label, journal in journals.items() if (found := entries(journal, "failed"))}
    return dict(sorted((run.plan["problems"] | failed).items()))


def hosts_for(run: Run, stage: str) -> list[str]:
    match stage:
        case "anchor":
            return [run.inventory["anchor"]]
        case "surveyor":
            return [run.inventory["anchor"]] if to_survey(run) else []
        case "survey":
            return to_survey(run)
        case "observe":
            return to_observe(run)
        case "answering":
            return answering_workers(run)
        case "revive":
            seen = run.seen(run.inventory["cluster"]["control_planes"])
            # Only `cluster` starts what someone has stopped. The others wait for what a killed run left in motion.
            return [
                label for label in to_revive(run.inventory, seen) if run.mode == "cluster" or not seen[label]["stopped"]
            ]
    planned = run.plan["stages"].get(stage, [])
    if not (planned or stage in _READ_FROM_JOURNALS):
        return list(planned)
    journals = run.journals()
    failed = failures(run, journals)
    halted = _having(journals, "halt")
    match stage:
        case "failed":
            # A host that --limit hides cannot fail, and the run must.
            return (
                list(failed) if failed.keys() & {*run.inventory["limit"]} else [run.inventory["anchor"]] * bool(failed)
            )
        case "halted":
            return halted
        case "release":
            return _having(journals, "turn")[:1]
        case "restart":
            planned = _having(journals, "deferred", "due")
    return [] if halted else [label for label in planned if label not in failed or stage in _FOR_THE_CLUSTER]
