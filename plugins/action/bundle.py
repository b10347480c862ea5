"""Writes a bundle on the controller."""

from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils._errors import ClusterError
from ..plugin_utils.bundle.build import Builder
from ..plugin_utils.run.state import Json, Run
from ..plugin_utils.run.survey import RefusedError


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Json:
        task_vars = task_vars or {}
        inventory = Run(task_vars["hostvars"]).inventory
        if not (path := inventory["cluster"]["bundle_file"]):
            raise AnsibleActionFail("Say where to write the bundle: -e bundle_file=PATH")
        destination = Path(path).expanduser().absolute()
        if not self._task.check_mode:
            try:
                Builder(inventory, Display().display).build(destination)
            except (RefusedError, ClusterError, OSError) as error:
                raise AnsibleActionFail(f"No bundle was written. {error}") from None
            Display().display(f"Wrote {destination}, {destination.stat().st_size >> 20} MiB.")
        return {"changed": True}
