# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: backup
short_description: Write a backup of the cluster
description:
  - Internal. Runs on a control plane. Its action plugin brings the file to the controller, which verifies it.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  description: {description: "What the backup's manifest says of the cluster.", type: dict, required: true}
  keep_as: {description: The name under which it stays among this host's backups., type: str}
  transfer_dir: {description: A directory of the login user's in which to leave it for the controller., type: str}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = r"""
file: {description: The copy for the controller., returned: success, type: str}
"""

import os
import shutil
import tempfile
from pathlib import Path

from ..module_utils import _etcd, _pki
from ..module_utils._archive import BACKUP, SNAPSHOT
from ..module_utils._errors import ClusterError
from ..module_utils._paths import BACKUPS, PKI
from ..module_utils._task import Json, Task, run_module


def pack(description: Json, destination: Path) -> None:
    _etcd.expect_healthy()
    with tempfile.NamedTemporaryFile(dir=destination.parent, prefix=".snapshot-") as snapshot:
        _etcd.Etcd().save_snapshot(snapshot.file)
        snapshot.flush()
        files = {**{f"pki/{name}": PKI / name for name in _pki.SHARED}, SNAPSHOT: Path(snapshot.name)}
        BACKUP.pack(files, description, destination, 0o600)


def back_up(task: Task) -> Json:
    kept = task.params["keep_as"] and BACKUPS / task.params["keep_as"]
    outgoing = task.params["transfer_dir"] and Path(task.params["transfer_dir"], "backup.tar")
    if not task.change("backup", str(kept or outgoing)):
        return {}
    try:
        if kept:
            BACKUPS.mkdir(mode=0o700, parents=True, exist_ok=True)
        pack(task.params["description"], kept or outgoing)
        if outgoing:
            if kept:
                shutil.copy(kept, outgoing)
            os.chown(outgoing, outgoing.parent.stat().st_uid, -1)
    except OSError as error:
        raise ClusterError(f"Cannot write the backup on the control plane: {error}") from error
    return {"file": str(outgoing)}


def main() -> None:
    texts = {name: {"type": "str"} for name in ("keep_as", "transfer_dir")}
    run_module(back_up, {"description": {"type": "dict", "required": True}, **texts}, required_one_of=[list(texts)])


if __name__ == "__main__":
    main()
