"""Bringing the lab up, growing it and taking it down."""

import contextlib
import os
import shutil
from collections.abc import Iterable
from functools import partial

from . import container, gateway, images, inventory, machine, network, packages, paths, ssh, upstream
from .host import Host
from .process import LabError, concurrently, progress


def nodes() -> list[Host]:
    """Every host but the gateway, running or not, control planes first."""
    names = sorted((directory.name for directory in paths.HOSTS.glob("*")), key=network.host_number)
    return [Host(name) for name in names if name != gateway.HOST.name]


def build(kube_version: str) -> None:
    concurrently(
        packages.node_root,
        packages.gateway_root,
        packages.packet_filter_tools,
        packages.coredns,
        upstream.runtime_downloads,
        upstream.apt_repository,
        partial(upstream.kubernetes_downloads, kube_version),
    )
    concurrently(*(image.layout for image in images.for_kubernetes(kube_version).values()))


def boot(hosts: Iterable[Host], suite: str = packages.STABLE) -> None:
    def boot_one(host: Host) -> None:
        host.create_node(suite)
        host.start()

    concurrently(*(partial(boot_one, host) for host in hosts))


def up(control_planes: int = 3, workers: int = 2, kube_version: str = upstream.DEFAULT_KUBE_VERSION) -> list[Host]:
    """Boot the gateway and blank hosts, and write their inventory."""
    if control_planes < 1 or workers < 0:
        raise LabError("a lab has at least one control plane, and zero or more workers")
    hosts = [Host(f"cp{n + 1}") for n in range(control_planes)] + [Host(f"w{n + 1}") for n in range(workers)]
    machine.prepare()
    if paths.STATE.exists():
        raise LabError("this machine already has a lab: run `lab down` first")
    os.umask(0o022)  # The hosts' own users have to read what we write for them.
    build(kube_version)

    def boot_gateway() -> None:
        gateway.start()
        gateway.publish(kube_version)

    with progress(f"booting the gateway and {', '.join(host.name for host in hosts)}"):
        remove_output()
        paths.OUTPUT.mkdir(exist_ok=True)
        paths.STATE.mkdir(mode=0o700)
        paths.KUBECTL.symlink_to(packages.kubernetes(kube_version) / "kubectl")
        network.create_switch()
        ssh.configure()
        gateway.create()
        concurrently(boot_gateway, partial(boot, hosts))
    inventory.create(kube_version)
    for host in hosts:
        inventory.add(host.name)
    return hosts


def add(*names: str, debian_12: bool = False) -> list[Host]:
    """Boot more blank hosts and list them in the inventory."""
    hosts = [Host(name) for name in dict.fromkeys(names)]
    if not (gateway.HOST.directory.exists() and paths.INVENTORY.exists()):
        raise LabError("this checkout has no lab: run `lab up` first")
    if existing := [host.name for host in hosts if host.directory.exists()]:
        raise LabError(f"the lab already has {', '.join(existing)}")
    boot(hosts, packages.OLD_STABLE if debian_12 else packages.STABLE)
    if debian_12:
        gateway.serve(upstream.old_runc_download())
    for host in hosts:
        inventory.add(host.name)
        if debian_12:
            inventory.set_host_vars(host.name, runc_version=packages.program_version("runc", packages.old_runc()))
    return hosts


def aim_at(kube_version: str) -> None:
    """Serve another Kubernetes version, and ask for it in the inventory."""
    build(kube_version)
    gateway.publish(kube_version)
    inventory.set_group_vars(kube_version=kube_version)


def remove_output() -> None:
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(paths.INVENTORY)
    paths.SSH_CONFIG.unlink(missing_ok=True)
    paths.NETWORK_MANIFEST.unlink(missing_ok=True)


def down() -> None:
    """Remove whatever there is of a lab. The cache stays."""
    ssh.disconnect("*")
    container.kill("[a-z0-9]+")
    container.unmount_below(paths.STATE)
    if paths.STATE.exists():
        shutil.rmtree(paths.STATE)
    remove_output()
