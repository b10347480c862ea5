"""Prints what the run did, or would do."""

from typing import Any

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..plugin_utils.run.schedule import failures
from ..plugin_utils.run.state import Json, Run
from ..plugin_utils.run.summary import summarise


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Json:
        assert task_vars is not None
        run = Run(task_vars["hostvars"])
        journals = run.journals()
        summary = summarise(run.plan["newcomers"], journals, failures(run, journals), check_mode=self._task.check_mode)
        Display().display(summary)
        return {"changed": False, "summary": summary}
