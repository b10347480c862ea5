"""The base of the action plugins that run our modules."""

from typing import Any

from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from .run.state import Journal, Json, Run

display = Display()


class NodeAction(ActionBase):
    """Runs a module in slices, since a module cannot print what it waits for, and keeps its journal."""

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Json:
        assert task_vars is not None
        self.variables = task_vars
        self.host: str = task_vars["inventory_hostname"]
        self.state = Run(task_vars["hostvars"])
        return self.act()

    def act(self) -> Json:
        result = self.execute(self._task.args)
        self.record(result.pop("journal", []))
        return result

    def execute(self, arguments: Json) -> Json:
        changed, journal, diff = False, [], []
        progress: Json = {}
        while True:
            try:
                result: Json = self._execute_module(
                    module_args={**arguments, "progress": progress}, task_vars=self.variables
                )
            except AnsibleConnectionFailure as error:
                # A failure, not Ansible's "unreachable", which would skip `rescue` and `always`.
                return {"failed": True, "msg": f"Cannot reach {self._task.delegate_to or self.host}: {error.message}"}
            changed |= result.get("changed", False)
            journal += result.get("journal", ())
            diff += result.get("diff", ())
            if "waiting" not in result:
                return result | {"changed": changed, "journal": journal, "diff": diff}
            display.display(f"{self.host}: {result['waiting']}")
            progress = result["progress"]

    def record(self, entries: Journal) -> None:
        # Our public modules also run in playbooks that have no summary.
        if entries and "evenkeel_cluster" in self.variables:
            self.register_host_variables(
                self.state.stamped("_evenkeel_journal", self.state.journal(self.host) + entries)
            )
