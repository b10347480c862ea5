"""The base of the action plugins that run our modules."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from .run.state import Journal, Json, Run, bundle_directory, scratch_directory
from .shared_runs import share
from .transfer import uncompressed

display = Display()
SHARED_MODULES = ("evenkeel.k8s.port_check", "evenkeel.k8s.probe_pod", "evenkeel.k8s.node_settings")
_ONLY_IF_IT_WORKED = ("restart", "start", "install", "apply", "renew", "reissue", "reset", "forget", "in_service")


def despite_failure(journal: Journal) -> Journal:
    """A change is noted before it is made. Those before a note `done` have worked."""
    done = max((index for index, (kind, _) in enumerate(journal) if kind == "done"), default=0)
    return journal[:done] + [entry for entry in journal[done:] if entry[0] not in _ONLY_IF_IT_WORKED]


class NodeAction(ActionBase):
    """Runs a module in slices, since a module cannot print what it waits for, and keeps its journal."""

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Json:
        task_vars = task_vars or {}
        self.variables = task_vars
        self.host: str = task_vars["inventory_hostname"]
        self.state = Run(task_vars["hostvars"])
        return self.act()

    def act(self) -> Json:
        result = self.execute(self._task.args)
        journal = result.pop("journal", [])
        self.record(despite_failure(journal) if result.get("failed") else journal)
        return result

    def execute(self, arguments: Json) -> Json:
        changed, journal, diff = False, [], []
        uploads: list[str] = []
        progress: Json = {}
        while True:
            call = {**arguments, "progress": progress}
            result = self._shared_run(call) if self._may_share and not progress else self._own_run(call, uploads)
            changed |= result.get("changed", False)
            journal += result.get("journal", ())
            diff += result.get("diff", ())
            if "progress" not in result:
                return result | {"changed": changed, "journal": journal, "diff": diff}
            progress = result["progress"]
            if "waiting" in result:
                display.display(f"{self.host}: {result['waiting']}")
            uploads = result.get("upload", [])

    def _own_run(self, call: Json, uploads: Sequence[str] = ()) -> Json:
        try:
            if uploads:
                call["progress"]["uploads"] = {file: self._upload(file) for file in uploads}
            return dict(self._execute_module(module_args=call, task_vars=self.variables))
        except AnsibleConnectionFailure as error:
            # A failure, not Ansible's "unreachable", which would skip `rescue` and `always`.
            return {"failed": True, "msg": f"Cannot reach {self._task.delegate_to or self.host}: {error.message}"}

    @property
    def _may_share(self) -> bool:
        return (
            self._task.action in SHARED_MODULES
            and len(self.variables["ansible_play_batch"]) > 1
            and self._task.delegate_to == self.state.plan["cluster"]["api_host"]
        )

    def _shared_run(self, call: Json) -> Json:
        def run(calls: list[Json]) -> list[Json]:
            result = self._own_run(calls[0] | {"others": calls[1:]})
            return list(result.get("outcomes") or [{"failed": True, "msg": result["msg"]}] * len(calls))

        hosts = min(len(self.variables["ansible_play_batch"]), self.variables["ansible_forks"])
        return share(scratch_directory(self._task._uuid), call, hosts, run)

    def _upload(self, file: str) -> str:
        # A node names the file, so it must not be able to name any other.
        if file != self._task.args.get("file") and not Path(file).resolve().is_relative_to(
            bundle_directory().resolve()
        ):
            raise AnsibleActionFail(f"{self.host} asked for {file}, which this task does not send.")
        destination = f"{self.transfer_directory()}/{Path(file).name}"
        with uncompressed(self._connection):
            return self._transfer_file(file, destination)

    def transfer_directory(self) -> str:
        """On the host, for the login user alone. Ansible removes it after the task."""
        return self._connection._shell.tmpdir or self._make_tmp_path()

    def record(self, entries: Journal) -> None:
        # Our public modules also run in playbooks that have no summary.
        if entries and "evenkeel_cluster" in self.variables:
            self.register_host_variables(
                self.state.stamped("_evenkeel_journal", self.state.journal(self.host) + entries)
            )
