"""Prints what the run did or would do, or the status table, and publishes it."""

from typing import Any

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..plugin_utils.operations.status_table import completed, table
from ..plugin_utils.report_file import write_report
from ..plugin_utils.run.schedule import failures
from ..plugin_utils.run.state import Json, Run
from ..plugin_utils.run.summary import summarise


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Json:
        task_vars = task_vars or {}
        run = Run(task_vars["hostvars"])
        journals = run.journals()
        if run.mode == "status":
            report = completed(run.plan["cluster"]["report"], journals)
            write_report(run.arguments["report_file"], report)
            text = table(report)
        else:
            failed = failures(run, journals)
            text = summarise(run.mode, run.plan, journals, failed, check_mode=self._task.check_mode)
            report = {"summary": text, "failed": failed}
        Display().display(text)
        return {"changed": False, "report": {f"evenkeel_{run.mode}_report": report}}
