"""Turns the inventory into one validated description of the cluster."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from ansible.template import Templar

from . import addresses, values
from .checks import Checks
from .derive import derive_cluster
from .findings import MAX_NAMES, Findings, shown, some_of
from .groups import CONTROL_PLANE, WORKERS, Groups
from .kubespray import ACCESS_ADDRESSES, UNSUPPORTED
from .no_proxy import LOOPBACK
from .overlaps import find_overlaps
from .paths import Places
from .settings import CLUSTER_SETTINGS, NODE_SETTINGS, Cluster, Node, Setting
from .unused import likely_typos, unused_variables
from .variables import Reader
from .versions import SUPPORTED_MINORS

MAX_NODES = 5000

OLD_NAMES = {setting.old_name: name for name, setting in CLUSTER_SETTINGS.items() if setting.old_name}
NODE_DEFAULTS = {name: setting.default for name, setting in NODE_SETTINGS.items()}

REFUSALS = {name: Setting(each.refuse, each.instead) for name, each in UNSUPPORTED.items()}
READ_FOR_EVERY_HOST = (
    CLUSTER_SETTINGS
    | NODE_SETTINGS
    | {old: CLUSTER_SETTINGS[new] for old, new in OLD_NAMES.items()}
    | {access: NODE_SETTINGS[own] for access, own in ACCESS_ADDRESSES.items()}
    | {name: REFUSALS[name] for name, each in UNSUPPORTED.items() if not each.only_with_plugin}
    | {
        "ansible_host": Setting(values.text, "Where SSH connects."),
        "ansible_port": Setting(addresses.port, "The port to which SSH connects."),
    }
)


class TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Resolved:
    """`cluster` and `nodes` are complete only when there are no mistakes."""

    cluster: Cluster
    nodes: dict[str, Node]
    mistakes: list[str]
    overlaps: list[str]
    warnings: list[str]
    unused: list[str]
    secrets: set[str] = field(repr=False)


def _cluster_settings(given: dict[str, dict[str, Any]], failed: set[str], mistakes: Findings) -> dict[str, Any]:
    """The value of each cluster-wide setting, on which all hosts must agree."""
    settings = {name: None if name in failed else setting.default for name, setting in CLUSTER_SETTINGS.items()}
    for name in set().union(*given.values()) & settings.keys() - failed:
        found = {host: own.get(name, settings[name]) for host, own in given.items()}
        first = next(iter(found.values()))
        if all(value == first for value in found.values()):
            settings[name] = first
            continue
        settings[name] = None
        failed.add(name)
        hosts_by_value = defaultdict(list)
        for host, value in found.items():
            hosts_by_value[shown(value)].append(host)
        variants = [f"{value} on {some_of(hosts)}" for value, hosts in hosts_by_value.items()][:MAX_NAMES]
        mistakes.add(
            f"{name} differs between hosts: {'; '.join(variants)}",
            "It applies to the whole cluster; set it once, in group_vars/all.",
        )
    if given and not settings["kube_version"] and "kube_version" not in failed:
        mistakes.about("kube_version", None, f"Set it to a full version of Kubernetes {SUPPORTED_MINORS}.", given)
    return settings


def _found(variable: str, paths: list[str], places: Places, mistakes: Findings) -> list[str | None]:
    found = [places.find(path) for path in paths]
    for path in (path for path, place in zip(paths, found, strict=True) if not place):
        remedy = f"There is no such file; give its path from {places.inventory_dir}, or an absolute one."
        mistakes.add(f"{variable} lists {shown(path)}", remedy)
    return found


def _controller_paths(settings: dict[str, Any], places: Places, mistakes: Findings, warnings: Findings) -> None:
    settings["artifacts_dir"] = artifacts_dir = places.artifacts_dir(settings["artifacts_dir"])
    if places.is_read_as_inventory(Path(artifacts_dir)):
        remedy = "Ansible will read the files in it as inventory; move it, or start its name with a dot."
        warnings.about("artifacts_dir", artifacts_dir, remedy)

    manifests, plugin = settings["custom_cni_manifests"], settings["kube_network_plugin"]
    if plugin != "custom_cni":
        if manifests and plugin:
            warnings.add(f"custom_cni_manifests is set, but kube_network_plugin is {plugin}", "They are not applied.")
        settings["custom_cni_manifests"] = []
    elif manifests == []:
        mistakes.about("custom_cni_manifests", None, "kube_network_plugin custom_cni needs at least one file.")
    elif manifests:
        settings["custom_cni_manifests"] = _found("custom_cni_manifests", manifests, places, mistakes)


def _node(host: str, own: dict[str, Any], *, control_plane: bool, worker: bool) -> Node:
    node = NODE_DEFAULTS | {name: value for name, value in own.items() if name in NODE_SETTINGS}
    node |= {
        "name": own.get("kube_override_hostname") or host.lower().removesuffix("."),
        "control_plane": control_plane,
        "worker": worker,
        "ansible_host": own.get("ansible_host"),
    }
    return cast(Node, node)


def _check_access(given: dict[str, dict[str, Any]], mistakes: Findings) -> None:
    """Checks on how hosts are reached, which is no part of the description."""
    hosts_by_target = defaultdict(list)
    for host, own in given.items():
        for access, name in ACCESS_ADDRESSES.items():
            if own.get(access) and own[access] != own.get(name):
                remedy = f"Nodes reach each other at {name}, which is {shown(own.get(name))}; set that and remove this."
                mistakes.about(access, own[access], remedy, [host])
        # Behind loopback there may be a tunnel to any machine.
        if "ip" not in own and own.get("ansible_host") not in (None, *LOOPBACK):
            hosts_by_target[own["ansible_host"], own.get("ansible_port", 22)].append(host)
    for (target, _), hosts in hosts_by_target.items():
        if len(hosts) > 1:
            mistakes.about("ansible_host", target, "List each machine once, or give each host its own ip.", hosts)


def resolve(groups: Groups, raw_variables: Callable[[str], dict[str, Any]], templar: Templar) -> Resolved:
    # An f-string drops Ansible's tags from a name.
    control_planes, workers = ({f"{host!s}" for host in groups.get(group, ())} for group in (CONTROL_PLANE, WORKERS))
    hosts = sorted(control_planes | workers)
    if len(hosts) > MAX_NODES:
        raise TooLarge(f"The inventory has {len(hosts)} nodes, and Kubernetes supports {MAX_NODES}. Split the cluster.")

    mistakes, warnings = Findings(len(hosts)), Findings(len(hosts))
    reader = Reader(templar, raw_variables, mistakes)
    given = {host: reader.read(host, READ_FOR_EVERY_HOST) for host in hosts}
    for own in given.values():
        for old in OLD_NAMES.keys() & own.keys():
            own.setdefault(OLD_NAMES[old], own[old])
    settings = _cluster_settings(given, reader.failed, mistakes)

    plugin = settings["kube_network_plugin"]
    of_plugin = {name: REFUSALS[name] for name, each in UNSUPPORTED.items() if each.only_with_plugin == plugin}
    if plugin and of_plugin.keys() & reader.defined:
        for host in hosts:
            reader.read(host, of_plugin)

    any_host = raw_variables(min(control_planes or hosts or ["localhost"]))
    places = Places(Path(any_host.get("inventory_dir") or ".").absolute(), any_host["ansible_inventory_sources"])
    _controller_paths(settings, places, mistakes, warnings)
    for own in given.values():
        for name in own.keys() & {"pre_upgrade_hooks", "post_upgrade_hooks"}:
            own[name] = _found(name, own[name] or [], places, mistakes)
    _check_access(given, mistakes)

    nodes = {
        host: _node(host, own, control_plane=host in control_planes, worker=host in workers)
        for host, own in given.items()
    }
    cluster = derive_cluster(settings, nodes)
    Checks(cluster, nodes, groups, mistakes, warnings).run()
    stated = {host: (node["ip"], node["ip6"], node["ansible_host"] or host) for host, node in nodes.items()}

    unused = unused_variables(reader.defined, reader.used)
    for name, meant in likely_typos(unused).items():
        warnings.add(f"{name} is not read", f"Did you mean {meant}?")
    return Resolved(
        cluster=cluster,
        nodes=nodes,
        mistakes=mistakes.messages(),
        overlaps=find_overlaps(cluster, stated),
        warnings=warnings.messages(),
        unused=unused,
        secrets=reader.secrets,
    )
