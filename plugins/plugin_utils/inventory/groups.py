"""The groups that make a cluster, and the links between them that Kubespray's inventories leave unsaid."""

from collections.abc import Iterator, Mapping, Sequence

type Groups = Mapping[str, Sequence[str]]

CONTROL_PLANE, WORKERS, CLUSTER = "kube_control_plane", "kube_node", "k8s_cluster"

# Ansible's `force_valid_group_names` turns kube-master into kube_master.
OLD_NAMES = {"kube-master": CONTROL_PLANE, "kube_master": CONTROL_PLANE, "kube-node": WORKERS, "k8s-cluster": CLUSTER}


def missing_links(groups: Groups) -> Iterator[tuple[str, str, str]]:
    """Yield (group, the parent that it lacks, one of its hosts), in the order in which to link them."""
    members = {name: set(groups.get(name, ())) for name in (CONTROL_PLANE, WORKERS, CLUSTER, *OLD_NAMES)}
    for child, parent in (*OLD_NAMES.items(), (CONTROL_PLANE, CLUSTER), (WORKERS, CLUSTER)):
        if not members[child] <= members[parent]:
            members[parent] |= members[child]
            yield child, parent, min(members[child])
