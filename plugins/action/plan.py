"""Makes the run's plan from what was observed."""

from typing import Any

from ansible import context
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase, VariableLayer
from ansible.utils.display import Display

from ..plugin_utils.run import manifests, schedule, views
from ..plugin_utils.run.drift import cluster_record
from ..plugin_utils.run.plan import make_plan
from ..plugin_utils.run.state import Json, Run
from ..plugin_utils.run.survey import RefusedError

display = Display()


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Json:
        assert task_vars is not None
        run = Run(task_vars["hostvars"])
        cluster = run.inventory["cluster"]
        try:
            plan = make_plan(run.mode, run.inventory, run.seen(schedule.to_survey(run) + schedule.to_observe(run)))
            custom = run.mode == "cluster" and cluster["kube_network_plugin"] == "custom_cni"
            objects = manifests.load(cluster["custom_cni_manifests"]) if custom else []
        except RefusedError as refusal:
            raise AnsibleActionFail(str(refusal)) from None

        members = set(plan.members)
        working = [*plan.members, *plan.newcomers]
        for warning in plan.warnings:
            display.warning(warning)
        if len(working) > (forks := context.CLIARGS["forks"]):
            display.display(
                f"{len(working)} hosts have work, {forks} at a time. It goes faster with --forks {min(len(working), 50)}."
            )
        description = {
            "cluster": views.cluster_view(cluster, plan) | {"objects": [cluster_record(cluster), *objects]},
            "nodes": {
                label: views.node_view(cluster, plan, plan.hosts[label], member=label in members) for label in working
            },
            "stages": views.stages(plan, check_mode=self._task.check_mode),
            "newcomers": plan.newcomers,
            "problems": plan.problems,
        }
        self.register_host_variables({"_evenkeel_plan": description}, VariableLayer.EPHEMERAL_FACT)
        return {"changed": False}
