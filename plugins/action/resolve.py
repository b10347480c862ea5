"""Connects Ansible to the inventory resolver."""

import time
from typing import Any, cast

from ansible import constants
from ansible._internal._task import AddGroup, TaskContext
from ansible.errors import AnsibleActionFail
from ansible.inventory.manager import InventoryManager
from ansible.module_utils.secrets import register_secrets
from ansible.plugins.action import ActionBase, VariableLayer
from ansible.utils.display import Display
from ansible.utils.vars import transform_to_native_types

from ..plugin_utils.inventory.groups import missing_links
from ..plugin_utils.inventory.resolve import TooLarge, resolve
from ..plugin_utils.report_file import write_report
from ..plugin_utils.requirements import require_netaddr
lazy from ..plugin_utils.inventory.report import describe, describe_unused, report

display = Display()

ARGUMENT_SPEC = {"mode": {"type": "str", "required": True}, "arguments": {"type": "dict", "default": {}}}


def _links(inventory: InventoryManager) -> list[tuple[str, AddGroup]]:
    """What makes group_vars/k8s_cluster apply. The public `add_group` would put the current host in the group."""
    return [
        (member, AddGroup(group_name=group, parent_group_names=[parent]))
        for group, parent, member in missing_links(inventory.get_groups_dict())
    ]


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        task_vars = task_vars or {}
        require_netaddr()
        _, run = self.validate_argument_spec(ARGUMENT_SPEC)  # type: ignore[no-untyped-call]
        only_validates = run["mode"] == "validate"
        hostvars = task_vars["hostvars"]
        inventory = hostvars._inventory  # This worker's copy.
        for link in (links := _links(inventory)):
            inventory.add_dynamic_group(*link)
        try:
            resolved = resolve(
                inventory.get_groups_dict(),
                lambda host: hostvars.raw_get(host) | {"hostvars": hostvars},
                self._templar.copy_with_new_env(),
            )
        except TooLarge as error:
            raise AnsibleActionFail(str(error)) from None
        register_secrets(resolved.secrets)

        for warning in resolved.warnings:
            display.warning(warning)
        if only_validates and resolved.unused:
            display.display(f"{describe_unused(resolved.unused)}\n\n")
        # An existing cluster may live with an overlap, and only the hosts can tell whether there is one.
        if resolved.mistakes or (resolved.overlaps and only_validates):
            mistakes = [*resolved.mistakes, *resolved.overlaps]
            display.display(
                "".join(f"- {mistake}\n" for mistake in mistakes),
                color=constants.config.get_config_value("COLOR_ERROR"),
            )
            count = "1 mistake" if len(mistakes) == 1 else f"{len(mistakes)} mistakes"
            raise AnsibleActionFail(f"The inventory has {count}, listed above. No host was contacted.")
        if only_validates:
            display.display(describe(resolved))
            write_report(run["arguments"]["report_file"], described := report(resolved))
            return {"changed": False, "report": {"evenkeel_validate_report": described}}

        # Only when plays follow: ansible-core can deadlock if it exits while still serving such a call.
        context = cast(TaskContext, TaskContext.current())
        for link in links:
            context.inventory_rpc_client.add_group(*link)

        in_play = set(task_vars["ansible_play_hosts_all"])
        limit = [host for host in resolved.nodes if host in in_play]
        description = {
            # It carries the tasks that belong to no host, and Ansible loads its connection plugin for them.
            "anchor": limit[0] if limit else transform_to_native_types(task_vars["inventory_hostname"]),
            "limit": limit,
            "cluster": resolved.cluster,
            "nodes": resolved.nodes,
            "overlaps": resolved.overlaps,
        }
        shared = {"_evenkeel_inventory": description, "_evenkeel_run": run | {"id": time.time()}}
        self.register_host_variables(shared, VariableLayer.EPHEMERAL_FACT)
        return {"changed": False}
