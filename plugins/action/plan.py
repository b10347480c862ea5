"""Makes the run's plan from what was observed."""

from pathlib import Path
from typing import Any

from ansible import context
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase, VariableLayer
from ansible.utils.display import Display

from ..plugin_utils.bundle.archive import unpack
from ..plugin_utils.bundle.supply import supply
from ..plugin_utils.run import manifests, schedule, views
from ..plugin_utils.run.drift import cluster_record
from ..plugin_utils.run.plan import Plan, make_plan
from ..plugin_utils.run.state import Json, Run, bundle_directory
from ..plugin_utils.run.survey import RefusedError

display = Display()
SENSIBLE_FORKS = 50


def describe(run: Run, plan: Plan, *, check_mode: bool) -> Json:
    cluster, members = run.inventory["cluster"], set(plan.members)
    custom_network = manifests.load(cluster["custom_cni_manifests"]) if run.mode == "cluster" else []
    view = views.cluster_view(cluster, plan)
    view["objects"] = [cluster_record(cluster, plan.found.live["record"]), *custom_network]
    nodes = {
        label: views.node_view(cluster, plan, plan.hosts[label], member=label in members)
        for label in (*plan.members, *plan.newcomers)
    }
    if cluster["bundle_file"] and nodes:
        supply(unpack(Path(cluster["bundle_file"]).expanduser(), bundle_directory()), cluster, plan, view, nodes)
    return {
        "cluster": view,
        "nodes": nodes,
        "stages": views.stages(plan, check_mode=check_mode),
        "newcomers": plan.newcomers,
        "problems": plan.problems,
    }


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Json:
        assert task_vars is not None
        run = Run(task_vars["hostvars"])
        try:
            plan = make_plan(run.mode, run.inventory, run.seen(schedule.to_survey(run) + schedule.to_observe(run)))
            description = describe(run, plan, check_mode=self._task.check_mode)
        except RefusedError as refusal:
            raise AnsibleActionFail(str(refusal)) from None

        for warning in plan.warnings:
            display.warning(warning)
        working, forks = len(description["nodes"]), context.CLIARGS["forks"]
        if forks < (better := min(working, SENSIBLE_FORKS)):
            display.display(f"{working} hosts have work, {forks} at a time. It goes faster with --forks {better}.")
        self.register_host_variables({"_evenkeel_plan": description}, VariableLayer.EPHEMERAL_FACT)
        return {"changed": False}
