"""Keeps a host's failure for the summary, so that the run can clean up and go on with the others."""

from pathlib import Path

from ansible.module_utils.secrets import mask_secrets

from ..module_utils._files import write
from ..plugin_utils.node_action import NodeAction
from ..plugin_utils.run.state import Json


def reason(result: Json) -> str:
    """A loop's own message says only that an item failed."""
    items = [item for item in result.get("results", ()) if item.get("failed")]
    return "\n".join(str(each.get("msg", "")).strip() for each in items or [result])


class ActionModule(NodeAction):
    def act(self) -> Json:
        error = reason(self.variables["ansible_failed_result"])
        phase = self.variables["ansible_failed_task"]["name"]
        lines = [f'at "{phase}". {error}']
        if "ca_cert" in self._task.args:
            lines += self._explain(error)
        halt = self._task.args.get("halt", self.state.plan["nodes"].get(self.host, {}).get("control_plane"))
        self.record([["failed", "\n".join(lines)], *([["halt", phase]] if halt else [])])
        return {"changed": False}

    def _explain(self, error: str) -> list[str]:
        cluster = self.state.plan["cluster"]
        result = self.execute({"error": error, "endpoint": cluster["url"], "ca_cert": self._task.args["ca_cert"]})
        if result.get("failed"):
            return [f"Its logs could not be read. {result['msg']}", "Next: bring the host back, then run again."]
        directory = Path(cluster["artifacts_dir"], "logs", self.host)
        try:
            for name, log in result["logs"].items():
                write(directory / f"{name}.log", mask_secrets(log))
            saved = f"Logs: {directory}"
        except OSError as problem:
            saved = f"Its logs could not be saved: {problem}"
        return [f"Likely cause: {result['cause']}", f"Next: {result['next_step']}, then run again.", saved]
