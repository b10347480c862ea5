"""The Ansible inventory in .lab/inventory."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy import yaml

from . import gateway, images, network, packages, paths, ssh
from .host import Host
from .template import render

PATH = paths.INVENTORY


@contextmanager
def editing(file: Path) -> Iterator[dict[str, Any]]:
    document = yaml.safe_load(file.read_text()) if file.exists() else {}
    yield document
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump(document, sort_keys=False, explicit_start=True))


def update(file: Path, variables: Mapping[str, object]) -> None:
    with editing(file) as document:
        for name, value in variables.items():
            if value is None:
                document.pop(name, None)
            else:
                document[name] = value


def group_vars(group: str = "all") -> dict[str, Any]:
    return dict(yaml.safe_load((PATH / "group_vars" / group / "cluster.yml").read_text()))


def set_group_vars(group: str = "all", /, **variables: object) -> None:
    """Set variables of a group; None removes one."""
    update(PATH / "group_vars" / group / "cluster.yml", variables)


def set_host_vars(name: str, /, **variables: object) -> None:
    """Set variables of a host; None removes one."""
    update(PATH / "host_vars" / f"{name}.yml", variables)


def add(name: str, group: str | None = None, *, first: bool = False) -> None:
    """List a host in a group, by default the one that its name suggests."""
    host = Host(name)
    with editing(PATH / "hosts.yml") as groups:
        members = groups.setdefault(group or ("kube_control_plane" if host.is_control_plane else "kube_node"), {})
        entry = {name: {"ansible_host": host.address}}
        members["hosts"] = entry | members.get("hosts", {}) if first else members.get("hosts", {}) | entry


def remove(name: str) -> None:
    """Take a host out of every group. It keeps running."""
    with editing(PATH / "hosts.yml") as groups:
        for members in groups.values():
            members["hosts"].pop(name, None)


def create(kube_version: str) -> None:
    agent = (paths.PACKAGE / "pod_network_agent.py").read_text()
    outside = f"{network.PRIMARY}0/29"  # The gateway, the controller and the load balancer.
    paths.NETWORK_MANIFEST.write_text(
        render("pod-network.yml", agent=agent, image=images.BUSYBOX_IMAGE, outside=outside)
    )
    update(PATH / "hosts.yml", {"kube_control_plane": {"hosts": {}}, "kube_node": {"hosts": {}}})
    update(PATH / "group_vars/all/ssh.yml", ssh.ansible_variables())
    set_group_vars(
        kube_version=kube_version,
        http_proxy=gateway.PROXY_URL,
        https_proxy=gateway.PROXY_URL,
        loadbalancer_apiserver={"address": gateway.LOAD_BALANCER_ADDRESS, "port": gateway.LOAD_BALANCER_PORT},
        containerd_version=packages.program_version("containerd"),
        runc_version=packages.program_version("runc"),
        cni_version=packages.CNI_VERSION,
        etcd_image_tag=images.etcd_tag(),
        kube_network_plugin="custom_cni",
        custom_cni_manifests=[str(paths.NETWORK_MANIFEST)],
        # The size of the connection table belongs to the machine.
        kube_proxy_conntrack_max_per_core=0,
        # The disk is shared with the machine and may look full.
        kubelet_config_extra_args={
            "evictionHard": {"nodefs.available": "0%", "nodefs.inodesFree": "0%", "imagefs.available": "0%"},
            "imageGCHighThresholdPercent": 100,
            "failSwapOn": False,  # The hosts see the machine's swap.
        },
        # Without CAP_SYS_RESOURCE no process can lower its OOM score.
        containerd_extra_runtime_args={"restrict_oom_score_adj": True},
    )
