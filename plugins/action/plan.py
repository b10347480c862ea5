"""Makes the run's plan from what was observed."""

import os
from collections.abc import Callable
from typing import Any

from ansible import context
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase, VariableLayer
from ansible.utils.display import Display

from ..module_utils._errors import ClusterError
from ..plugin_utils.operations.work import Request, Work
from ..plugin_utils.run import schedule, turns
from ..plugin_utils.run.state import Json, Mode, Run
from ..plugin_utils.run.survey import RefusedError
lazy from ..plugin_utils.operations.backup import back_up
lazy from ..plugin_utils.operations.build import build
lazy from ..plugin_utils.operations.removal import remove
lazy from ..plugin_utils.operations.renewal import renew
lazy from ..plugin_utils.operations.reset import reset
lazy from ..plugin_utils.operations.restore import restore
lazy from ..plugin_utils.operations.status import status
lazy from ..plugin_utils.operations.upgrade import upgrade

display = Display()
SENSIBLE_FORKS = 50


def planner(mode: Mode) -> Callable[[Request], Work]:
    match mode:
        case "cluster" | "scale":
            return build
        case "status":
            return status
        case "remove_node":
            return remove
        case "reset":
            return reset
        case "renew_certs":
            return renew
        case "upgrade_cluster":
            return upgrade
        case "backup":
            return back_up
        case "restore":
            return restore


def turn(request: Request) -> Json:
    """The Lease is renewed between steps, so it has to outlast the longest."""
    cluster = request.cluster
    holders = {seen["cluster"]["holder"] for seen in request.seen.values() if "cluster" in seen}
    return {
        "holder": turns.holder_name(request.mode, os.getppid()),
        "abandoned_by": next(filter(turns.has_ended, holders), None),
        "seconds": int(max(cluster["drain_timeout"], cluster["kubeadm_timeout"], cluster["node_wait_timeout"])) + 60,
    }


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Json:
        task_vars = task_vars or {}
        run = Run(task_vars["hostvars"])
        request = Request(run.mode, run.inventory, schedule.observations(run), run.arguments, self._task.check_mode)
        try:
            work = planner(run.mode)(request)
        except (RefusedError, ClusterError) as refusal:
            raise AnsibleActionFail(str(refusal)) from None
        work.cluster["turn"] = turn(request)

        for warning in work.warnings:
            display.warning(warning)
        working, forks = len(work.nodes), context.CLIARGS["forks"]
        if forks < (better := min(working, SENSIBLE_FORKS)):
            display.display(f"{working} hosts have work, {forks} at a time. It goes faster with --forks {better}.")
        self.register_host_variables({"_evenkeel_plan": vars(work)}, VariableLayer.EPHEMERAL_FACT)
        return {"changed": False}
