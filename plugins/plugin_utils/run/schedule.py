"""Which hosts each play runs on."""

from .hosts import reached
from .plan import unjoined_workers
from .state import Journal, Run
from .survey import healthy, to_revive


def entries(journal: Journal, kind: str) -> list[str]:
    return list(dict.fromkeys(what for each, what in journal if each == kind))


def to_survey(run: Run) -> list[str]:
    """The control planes that are asked by delegation, since --limit hides them or `scale` needs only one."""
    control_planes = run.inventory["cluster"]["control_planes"]
    return [label for label in control_planes if run.mode == "scale" or label not in run.inventory["limit"]]


def to_observe(run: Run) -> list[str]:
    inventory = run.inventory
    if run.mode == "cluster":
        return inventory["limit"]
    up = healthy(list(reached(inventory["nodes"], run.seen(inventory["cluster"]["control_planes"])).values()))
    return unjoined_workers(inventory, up[0].seen["cluster"]) if up else []


def failures(run: Run, journals: dict[str, Journal]) -> dict[str, str]:
    failed = {label: "\n".join(found) for label, journal in journals.items() if (found := entries(journal, "failed"))}
    return dict(sorted((run.plan["problems"] | failed).items()))


def hosts_for(run: Run, stage: str) -> list[str]:
    match stage:
        case "anchor":
            return [run.inventory["anchor"]]
        case "survey":
            return to_survey(run)
        case "observe":
            return to_observe(run)
        case "revive":
            return to_revive(run.inventory, run.seen(run.inventory["cluster"]["control_planes"]))
    journals = run.journals()
    failed = failures(run, journals)
    if stage == "failed":
        return list(failed)
    if stage == "after_join":
        return list(run.plan["stages"][stage])
    if any(entries(journal, "halt") for journal in journals.values()):
        return []
    if stage == "restart":
        planned = [label for label, journal in journals.items() if entries(journal, "deferred")]
    else:
        planned = run.plan["stages"][stage]
    # The agent only stands for the cluster, so its own failure as a worker does not count.
    return [label for label in planned if label not in failed or stage in ("network", "before_join")]
