"""`cluster` and `scale`."""

from ...module_utils._nodes import settings_patch
from ..bundle.supply import supply
from ..run import drift, manifests, views
from ..run.plan import Plan, make_plan
from ..run.state import Json
from .work import Request, Work


def _is_settled(plan: Plan, node: Json) -> bool:
    """Asking again for each old node would cost a module run each, all on one control plane."""
    found = plan.found.live.get("settings", {}).get(node["name"])
    return bool(found and not settings_patch(found, **node["settings"]))


def _stages(plan: Plan, nodes: dict[str, Json], *, check_mode: bool) -> dict[str, list[str]]:
    """Check mode can predict only what needs no new node, so the summary names the joins instead."""
    agent = views.agent(plan)
    joining = [] if check_mode else plan.newcomers
    with_api = [] if check_mode and plan.found.founding else agent
    members = [label for label in plan.members if label not in plan.problems]
    return {
        "ports": plan.newcomers,
        "prepare": members + plan.newcomers,
        "images": [label for label, node in nodes.items() if node["pulls_images"] or node["image_archives"]],
        "static_pods": [label for label in members if plan.hosts[label].node["control_plane"]],
        "init": with_api if plan.found.founding else [],
        "network": with_api,
        "emptied": plan.emptied,
        "forget": with_api if plan.stale_nodes or plan.stale_members else [],
        "join": [label for label in joining if not (plan.found.founding and label in agent)],
        "prove": joining,
        "settle_cluster": with_api,
        "settle": [label for label in members if not _is_settled(plan, nodes[label])]
        + [label for label in joining if nodes[label]["control_plane"]],
    }


def _configure(request: Request, plan: Plan, work: Work) -> None:
    """The settings that the cluster itself stores."""
    cluster, live = request.cluster, plan.found.live
    # They are stored only once a control plane has run with them.
    tried = any(plan.hosts[label].node["control_plane"] and label not in plan.problems for label in plan.members)
    changes = {
        "stores_config": tried and drift.is_outdated(cluster, live),
        "kube_proxy": drift.kube_proxy_change(cluster, live),
    }
    work.cluster |= changes
    if any(changes.values()):
        work.stages["configure"] = views.agent(plan)
        # A node that is still to be repaired could not start a new pod. A later run gets to it.
        well = [label for label in plan.members if label not in plan.problems]
        work.cluster["kube_proxy_nodes"] = [plan.hosts[label].node["name"] for label in well]


def build(request: Request) -> Work:
    plan = make_plan(request.mode, request.inventory, request.seen)
    cluster, members = request.cluster, set(plan.members)
    custom_network = manifests.load(cluster["custom_cni_manifests"]) if request.mode == "cluster" else []
    view = views.cluster_view(cluster, plan)
    view["objects"] = [drift.cluster_record(cluster, plan.found.live["record"]), *custom_network]
    nodes = {
        label: views.node_view(cluster, plan, plan.hosts[label], member=label in members)
        for label in (*plan.members, *plan.newcomers)
    }
    supply(cluster, plan, view, nodes)
    hosts = _stages(plan, nodes, check_mode=request.check_mode)
    work = Work(view, nodes, hosts, plan.newcomers, plan.problems, plan.warnings)
    if request.mode == "cluster" and not plan.found.founding:
        _configure(request, plan, work)
    work.warnings += [
        f"{label} is in the middle of an upgrade, so its control plane keeps its settings. Run `upgrade_cluster`."
        for label, node in nodes.items()
        if node["static_pods"] and not node["static_pods"]["components"]
    ]
    return work
