"""The `lab` command."""

import argparse
import os
import sys
from typing import NoReturn

from . import cluster, gateway, lifecycle, machine, paths
from .host import Host
from .process import Command, LabError
from .upstream import DEFAULT_KUBE_VERSION, KUBE_VERSIONS


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lab", description="Real kubeadm clusters on one machine.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    up = commands.add_parser("up", help="boot the gateway and blank hosts, and write .lab/inventory")
    up.add_argument("--control-planes", type=int, default=3, metavar="N")
    up.add_argument("--workers", type=int, default=2, metavar="M")
    up.add_argument("--kube-version", choices=KUBE_VERSIONS, default=DEFAULT_KUBE_VERSION)
    add = commands.add_parser("add", help="boot more hosts (cpN or wN) and add them to the inventory")
    add.add_argument("names", nargs="+", metavar="NAME")
    execute = commands.add_parser("exec", help="run a command as root on a host")
    execute.add_argument("name", metavar="NAME")
    execute.add_argument("arguments", nargs="+", metavar="CMD")
    commands.add_parser("kubectl", help="run kubectl against any living control plane")
    for command, summary in (
        ("stop", "pull a host's plug"),
        ("start", "boot a stopped host"),
        ("wipe", "make a host blank at the same address"),
    ):
        commands.add_parser(command, help=summary).add_argument("name", metavar="NAME")
    publish = commands.add_parser("publish", help="serve another Kubernetes version from the gateway")
    publish.add_argument("version", choices=KUBE_VERSIONS)
    commands.add_parser("down", help="remove the lab")
    return parser


def become(command: Command) -> NoReturn:
    os.execvp(command[0], [os.fspath(argument) for argument in command])


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["kubectl"]:  # Its options are not ours to parse.
        machine.require_root()
        become([*cluster.kubectl_command(), *arguments[1:]])
    options = build_parser().parse_args(arguments)
    machine.require_root()
    match options.command:
        case "up":
            lifecycle.up(options.control_planes, options.workers, options.kube_version)
            print(f"The lab is up. Its inventory is {os.path.relpath(paths.INVENTORY)}")
        case "add":
            lifecycle.add(*options.names)
        case "exec":
            become(Host(options.name).command(*options.arguments))
        case "stop":
            Host(options.name).stop()
        case "start":
            Host(options.name).start()
        case "wipe":
            Host(options.name).wipe()
        case "publish":
            gateway.publish(options.version)
        case "down":
            lifecycle.down()


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except LabError as error:
        sys.exit(f"lab: {error}")
