"""The local etcd member's data directory."""

from __future__ import annotations

import shutil
import time

from . import _record, _static_pods
from ._files import write
from ._paths import BACKUPS, ETCD_DATA
from ._task import Task

# An etcd whose directory is lost makes a new, empty one when it next starts. This file tells the two apart.
_MARK = ETCD_DATA / "evenkeel"
_LEAVING = ETCD_DATA.with_name("member.replaced")


def mark() -> None:
    if ETCD_DATA.exists() and not _MARK.exists():
        write(_MARK, "This is the data of a member that has been in the cluster.\n")
        _record.update(etcd_marked=True)


def lacks_its_mark() -> bool:
    return bool(_record.load().get("etcd_marked")) and not _MARK.exists()


def _keep(task: Task) -> None:
    if _LEAVING.exists():
        BACKUPS.mkdir(mode=0o700, parents=True, exist_ok=True)
        kept = BACKUPS / f"etcd-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime(_LEAVING.stat().st_ctime))}"
        kept.mkdir(exist_ok=True)
        # A move to another file system is a copy, which a killed run may have begun.
        shutil.move(str(_LEAVING), str(kept / f"member{len(list(kept.iterdir())) or ''}"))
        task.note("kept", str(kept))


def set_aside(task: Task) -> None:
    """Stop the member and move its data among the backups. Nothing is deleted."""
    _static_pods.stop(task, ["etcd"], gently=False)
    _keep(task)
    if ETCD_DATA.exists():
        ETCD_DATA.rename(_LEAVING)
    _keep(task)
    _record.update(etcd_marked=False)
