"""Runs the node's programs, with no proxy variable unless the caller gives one."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence

from ._errors import ClusterError
from ._paths import BIN

SEARCH_PATH = f"{BIN}:/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin"


def environment() -> dict[str, str]:
    # kubeadm copies every *_proxy variable, in any letter case, into the static pods and kube-proxy.
    inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return {**inherited, "PATH": SEARCH_PATH, "LC_ALL": "C"}


def attempt(
    argv: Sequence[str], stdin: str = "", extra_environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            argv,
            input=stdin,
            env={**environment(), **(extra_environment or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except FileNotFoundError:
        return subprocess.CompletedProcess(argv, 127, "", f"{argv[0]} is not installed")


def run(
    argv: Sequence[str],
    stdin: str = "",
    extra_environment: Mapping[str, str] | None = None,
    error: type[ClusterError] = ClusterError,
) -> str:
    done = attempt(argv, stdin, extra_environment)
    if done.returncode:
        raise error(f"`{' '.join(argv)}` failed: {last_lines(done.stderr or done.stdout, 5)}")
    return done.stdout


def last_lines(text: str, count: int) -> str:
    return "\n".join(text.strip().splitlines()[-count:])
