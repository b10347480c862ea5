"""What Kubernetes and etcd allow an upgrade to do."""

from collections.abc import Iterator

from ..inventory.findings import some_of
from ..inventory.settings import Cluster
from ..inventory.versions import FIT_ETCD_TAGS, RELEASES, minor_of, numbers
from ..run import drift
from ..run.hosts import Host
from ..run.state import Json

MAX_KUBELET_LAG = 3


def _minors_between(older: str, newer: str) -> int:
    return numbers(newer)[1] - numbers(older)[1]


def _etcd_minor(tag: str) -> str:
    return ".".join(map(str, numbers(tag)[:2]))


def _etcd_goal(cluster: Cluster) -> str:
    return cluster["etcd_image_tag"] or RELEASES[minor_of(cluster["kube_version"])].etcd_minor


def etcd_step(cluster: Cluster, running: str) -> str:
    """The tag that a member must run before it goes to the next minor, if it does not yet."""
    fit = FIT_ETCD_TAGS.get(_etcd_minor(running), "")
    return fit if _minors_between(running, _etcd_goal(cluster)) > 0 and numbers(running)[:3] < numbers(fit)[:3] else ""


def etcd_step_from_the_previous_minor(cluster: Cluster) -> str:
    """What a bundle must hold, although it cannot know the cluster."""
    previous = RELEASES.get(f"1.{numbers(cluster['kube_version'])[1] - 1}")
    return etcd_step(cluster, previous.etcd_minor) if previous else ""


def _version_objections(cluster: Cluster, live: Json, control_planes: list[Host]) -> Iterator[str]:
    goal = cluster["kube_version"]
    apiservers = {drift.stored_version(live), *(host.apiserver_version for host in control_planes)}
    kubelets = {name: node["kubelet"] for name, node in live["nodes"].items() if node["kubelet"]}
    oldest, newest = min(apiservers, key=numbers), max({*apiservers, *kubelets.values()}, key=numbers)
    if numbers(goal) < numbers(newest):
        yield f"kube_version is {goal}, and the cluster has reached {newest}. There is no downgrade."
    elif _minors_between(oldest, goal) > 1:
        yield f"kube_version is {goal}, and the cluster runs {oldest}. Go one minor at a time."
    elif behind := [name for name, version in kubelets.items() if _minors_between(version, goal) > MAX_KUBELET_LAG]:
        yield (
            f"The kubelet on {some_of(behind)} would be more than {MAX_KUBELET_LAG} minors behind. "
            f"Upgrade it to {oldest} first, or run `remove_node`."
        )
    for tag in sorted({host.image_tag("etcd") for host in control_planes}):
        wanted = _etcd_goal(cluster)
        if _minors_between(tag, wanted) not in (0, 1) or (cluster["etcd_image_tag"] and numbers(wanted) < numbers(tag)):
            yield f"etcd runs {tag} and would go to {wanted}. It only moves up, a minor at a time: see etcd_image_tag."


def _health_objections(
    cluster: Cluster, live: Json, seen: dict[str, Json], control_planes: list[Host]
) -> Iterator[str]:
    for label in cluster["control_planes"]:
        if "cluster" not in seen[label]:
            reason = seen[label].get("error") or seen[label].get("trouble") or "It is no member."
            yield f"The control plane {label} is not healthy. {reason} Run `cluster` to mend it, or `remove_node`."
    listed = {host.node["name"] for host in control_planes}
    in_cluster = {name for name, node in live["nodes"].items() if node["control_plane"]}
    in_cluster |= {member["name"] or member["address"] for member in live["members"]}
    if len(listed) == len(cluster["control_planes"]) and (unlisted := in_cluster - listed):
        yield f"The control plane {some_of(unlisted)} is not in the inventory. List it, or run `remove_node`."
    if waiting := [name for name in listed if not live["nodes"].get(name, {}).get("ready")]:
        yield f"The Node {some_of(waiting)} is not Ready, and kubeadm upgrades only while all control planes are."
    if live["alarms"]:
        yield f"etcd has raised the alarm {some_of(set(live['alarms']))}. Clear it first."


def objections(cluster: Cluster, live: Json, seen: dict[str, Json], control_planes: list[Host]) -> Iterator[str]:
    yield from _version_objections(cluster, live, control_planes)
    yield from _health_objections(cluster, live, seen, control_planes)
    yield from drift.fixed_differences(cluster, live)
    if drift.is_outdated(cluster, live):
        yield (
            "The inventory's flags, volumes or certificate names for the control plane are not the cluster's. "
            f"Apply them first: run `cluster` with -e kube_version={drift.stored_version(live)}."
        )
