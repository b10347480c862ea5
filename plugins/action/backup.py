"""Has a control plane write a backup, and brings it to the controller as a stream."""

import os
import tempfile
from pathlib import Path

from ansible.errors import AnsibleError

from ..module_utils._archive import BACKUP
from ..module_utils._errors import ClusterError
from ..plugin_utils.node_action import NodeAction
from ..plugin_utils.run.state import Json
from ..plugin_utils.transfer import uncompressed


class ActionModule(NodeAction):
    def act(self) -> Json:
        cluster, source = self.state.plan["cluster"], self._task.delegate_to
        backup = cluster["backup"]
        destination = Path(backup["path"])
        arguments = {"description": backup["description"], "keep_as": destination.name if backup["keep_on"] else None}
        try:
            result = self._fetch(arguments, destination) if source == cluster["api_host"] else self.execute(arguments)
        except (AnsibleError, ClusterError, OSError) as error:
            return {"failed": True, "msg": f"No backup was written to {destination}. {error}"}
        if arguments["keep_as"] and not result.get("failed"):
            self.record([["write", f"the backup {source}:{result['journal'][0][1]}"]])
        return result

    def _fetch(self, arguments: Json, destination: Path) -> Json:
        destination.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".") as private:
            result = self.execute(arguments | {"transfer_dir": self.transfer_directory()})
            if result.get("failed"):
                return result
            arrived = Path(private, destination.name)
            with uncompressed(self._connection):
                self._connection.fetch_file(result["file"], str(arrived))
            BACKUP.verify(arrived)
            with arrived.open("rb") as stream:
                os.fchmod(stream.fileno(), 0o600)
                os.fsync(stream.fileno())
            # Unlike a rename, a link fails if the name is taken.
            destination.hardlink_to(arrived)
        self.record([["write", f"the backup {destination}"]])
        return result
