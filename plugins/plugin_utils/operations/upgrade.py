"""`upgrade_cluster`. It plans from what each node really runs, so a second run does only what remains."""

from ..bundle.supply import supply
from ..inventory.findings import some_of
from ..inventory.settings import Cluster
from ..inventory.versions import DEFAULT_VERSIONS, numbers
from ..run import drift, kubeadm, manifests, preflight, releases, views
from ..run.hosts import Host
from ..run.plan import Plan
from ..run.state import Json
from ..run.survey import RefusedError, refuse
from . import upgrade_rules
from .backup import backup_view
from .work import Request, Work, refuse_hosts, running_cluster


def batch_size(setting: str, workers: int) -> int:
    return max(1, workers * int(setting[:-1]) // 100) if setting.endswith("%") else int(setting)


def _kubeadm_has_work(cluster: Cluster, host: Host, live: Json) -> bool:
    node, goal = live["nodes"][host.node["name"]], cluster["kube_version"]
    running = {node["kubelet"]}
    if host.node["control_plane"]:
        running |= {host.image_tag(name).lstrip("v") for name in host.seen["images"] if name != "etcd"}
        if cluster["etcd_image_tag"] not in (None, host.image_tag("etcd")):
            return True
    return running != {goal} or node["out_of_service"]


def _changes(cluster: Cluster, host: Host, live: Json) -> list[str]:
    running = host.seen["versions"] | {"kubelet": live["nodes"][host.node["name"]]["kubelet"]}
    wanted = releases.upgraded_versions(cluster, host.node, host.seen["versions"])
    changes = [
        f"{'Kubernetes' if name == 'kubelet' else name} {running.get(name)} to {wanted[name]}"
        for name in ("kubelet", "containerd", "runc", "cni")
        if running.get(name) != wanted[name]
    ]
    if host.node["control_plane"] and cluster["etcd_image_tag"] not in (None, host.image_tag("etcd")):
        changes.append(f"etcd {host.image_tag('etcd')} to {cluster['etcd_image_tag']}")
    return changes or ["what an earlier run left"] * _kubeadm_has_work(cluster, host, live)


def _node_view(cluster: Cluster, plan: Plan, host: Host) -> Json:
    versions = releases.upgraded_versions(cluster, host.node, host.seen["versions"])
    view = views.node_view(cluster, plan, host, member=True, versions=versions)
    runs_kubeadm = _kubeadm_has_work(cluster, host, plan.found.live)
    step = host.node["control_plane"] and upgrade_rules.etcd_step(cluster, host.image_tag("etcd"))
    return view | {
        "init_config": view["init_config"] or [kubeadm.cluster_configuration(cluster)],
        "pulls_images": runs_kubeadm,
        "upgrade_config": kubeadm.upgrade_documents(cluster) if runs_kubeadm else [],
        "etcd_member": host.node["name"] if host.node["control_plane"] else None,
        "etcd_step": step,
        "static_pods": {"config": views.static_pod_config(cluster, host, step), "components": ["etcd"]} if step else {},
        "pre_upgrade_hooks": host.node["pre_upgrade_hooks"],
        "post_upgrade_hooks": host.node["post_upgrade_hooks"],
    }


def _cluster_view(cluster: Cluster, plan: Plan) -> Json:
    live, api_host = plan.found.live, plan.found.api_host
    default = DEFAULT_VERSIONS.get(cluster["kube_network_plugin"], "")
    record = {"network_version": max(default, live["record"].get("network_version", ""), key=numbers)}
    as_stored = cluster.copy()
    as_stored["kube_version"] = drift.stored_version(live)
    workers = sum(not node["control_plane"] for node in live["nodes"].values())
    return views.cluster_view(cluster, plan) | {
        "network_version": drift.network_version(cluster, record),
        "objects": [drift.cluster_record(cluster, record), *manifests.load(cluster["custom_cni_manifests"])],
        # A control plane that joins later takes etcd's tag from the stored configuration.
        "stores_config": drift.is_outdated(cluster, live, (drift.ETCD_TAG,)),
        "api_config": kubeadm.init_documents(as_stored, api_host.node, [api_host.address]),
        "kube_proxy": "",
        "batch_size": batch_size(cluster["upgrade_batch_size"], workers),
        "containerd_restart_pending": True,
    }


def _skipped(request: Request, plan: Plan) -> dict[str, str]:
    """Workers that are down, or that have not finished joining."""
    skipped, members = {}, set(plan.members)
    for label in request.inventory["limit"]:
        node = plan.found.live["nodes"].get(request.inventory["nodes"][label]["name"])
        if node and (label not in members or not (node["ready"] or node["out_of_service"])):
            reason = request.seen[label].get("error") or "It is not a Ready member of the cluster."
            skipped[label] = f"It was skipped, and stays at {node['kubelet']}. {reason}"
    return skipped


def _intent(nodes: dict[str, Json], changes: dict[str, list[str]], view: Json, plan: Plan) -> list[str]:
    lines = [f"Would write a backup into {view['artifacts_dir']}/backups."] if nodes else []
    lines += [
        f"Would step etcd to {node['etcd_step']} on {label}." for label, node in nodes.items() if node["etcd_step"]
    ]
    groups: dict[str, list[str]] = {}
    for label in nodes:
        pace = 1 if nodes[label]["control_plane"] else view["batch_size"]
        groups.setdefault(f"{pace} at a time: {', '.join(changes[label])}", []).append(label)
    lines += [f"Would upgrade {some_of(labels)}, {what}." for what, labels in groups.items()]
    if view["network_version"] != (running := plan.found.live["record"].get("network_version", "")):
        lines.append(f"Would upgrade {view['kube_network_plugin']} {running} to {view['network_version']}.")
    return lines


def upgrade(request: Request) -> Work:
    cluster, plan = request.cluster, running_cluster(request)
    live, hosts = plan.found.live, plan.hosts
    refuse_hosts(
        "Preflight failed.",
        {label: preflight.check_identity(host, plan.found.ca_cert) for label, host in hosts.items()},
    )
    refuse("The upgrade cannot begin.", list(upgrade_rules.objections(cluster, live, request.seen, plan.healthy)))
    skipped = _skipped(request, plan)
    changes = {label: _changes(cluster, hosts[label], live) for label in plan.members if label not in skipped}
    # A node that is already out of service goes first, so that no second one is.
    todo = sorted(
        filter(changes.get, changes),
        key=lambda label: (
            not hosts[label].node["control_plane"],
            not live["nodes"][hosts[label].node["name"]]["out_of_service"],
        ),
    )
    refuse_hosts("Preflight failed.", {label: list(preflight.check_cgroups(cluster, hosts[label])) for label in todo})
    nodes = {label: _node_view(cluster, plan, hosts[label]) for label in todo}
    control_planes = [label for label in todo if nodes[label]["control_plane"]]
    left_out = [
        host.label for host in plan.healthy if host.label not in nodes and _kubeadm_has_work(cluster, host, live)
    ]
    if left_out and (control_planes != todo or any(node["etcd_step"] for node in nodes.values())):
        raise RefusedError(f"The control planes go first. Add {some_of(left_out)} to --limit.")

    view = _cluster_view(cluster, plan)
    if todo:
        view["backup"] = backup_view(cluster, plan, None) | {
            "keep_on": cluster["control_planes"] if control_planes else []
        }
    # It stands for the cluster in the plays that are about no node.
    agent = todo[:1] or plan.members[:1]
    intent = _intent(nodes, changes, view, plan)
    supply(cluster, plan, view, nodes)
    stages = {
        "download": todo,
        "backup": todo[:1],
        "etcd_step": [label for label in control_planes if nodes[label]["etcd_step"]],
        "configure": agent if view["stores_config"] and control_planes else [],
        "control_planes": control_planes,
        "network": [] if left_out else agent,
        "workers": todo[len(control_planes) :],
        "settle_cluster": control_planes[:1],
    }
    nothing = [] if intent else ["Nothing to upgrade."]
    nodes |= {label: _node_view(cluster, plan, hosts[label]) for label in agent if label not in nodes}
    return Work(
        view, nodes, {} if request.check_mode else stages, problems=skipped, intent=intent + nothing, outcome=nothing
    )
