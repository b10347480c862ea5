"""Ansible packs a module at its first use, which takes half as long as running it. A join does that one step ahead."""

import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from ansible.executor.module_common import modify_module
from ansible.template import Templar

# Only speed depends on this order.
_JOIN = (
    *("observe", "port_check", "releases", "system", "service", "apiserver_wait", "join_credentials"),
    *("kubeadm_join", "probe_pod", "dns_proof", "node_settings"),
)
NEXT_MODULE = dict(pairwise(f"evenkeel.k8s.{name}" for name in _JOIN))


def _pack(module: str) -> None:
    """The result stays in Ansible's cache for this run."""
    path = Path(__file__).parents[1] / "modules" / f"{module.rpartition('.')[2]}.py"
    # The task that needs the module reports what is wrong with it.
    with suppress(Exception):
        modify_module(
            module_name=module,
            module_path=str(path),
            module_args={},
            templar=Templar(),
            task_vars={"ansible_python_interpreter": "python3"},
            module_compression="ZIP_DEFLATED",
        )


@contextmanager
def packing(module: str | None) -> Iterator[None]:
    if not module:
        yield
        return
    # A thread would hold up the connection, which needs the interpreter for each small write.
    packer = multiprocessing.get_context("fork").Process(target=_pack, args=(module,))
    packer.start()
    try:
        yield
    finally:
        packer.join()
