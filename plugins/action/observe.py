"""Keeps a host's observation for the planner."""

import time

from ansible.constants import config
from ansible.plugins.action import VariableLayer

from ..plugin_utils.node_action import NodeAction, display
from ..plugin_utils.run.hosts import Host
from ..plugin_utils.run.state import NEED_ONE_CONTROL_PLANE, Json
lazy from ..plugin_utils.run import certificates

WAKING_SECONDS = 120
_PROBES = {
    "cluster": ["idle", "settings"],
    "status": ["endpoint", "nodes"],
    "reset": ["idle", "endpoint"],
    "backup": [],
}


class ActionModule(NodeAction):
    def act(self) -> Json:
        label = self._task.delegate_to or self.host
        cluster, node = self.state.inventory["cluster"], self.state.inventory["nodes"][label]
        # Seen before in this run means that it has just been woken.
        asleep = self.state.seen([label]).get(label, {})
        waits = asleep and not self._task.check_mode
        arguments = {
            "storage_dir": node["containerd_storage_dir"],
            "control_plane": node["control_plane"],
            "endpoint": None if cluster["local_load_balancer"] else f"https://{cluster['endpoint']}",
            "probe": _PROBES.get(self.state.mode, ["idle"]),
            "patience": min(cluster["apiserver_wait_timeout"], WAKING_SECONDS) if waits else 0,
        }
        self._discover_python_quietly()
        before = time.time()
        result = self.execute(arguments)
        if result.get("failed"):
            seen: Json = {"error": " ".join(filter(None, (result["msg"], result.get("module_stderr")))).strip()}
            display.display(f"{label}: {seen['error']}")
        else:
            seen = result["seen"]
            seen["clock"] = [seen["time"] - time.time(), seen["time"] - before]
        if "trouble" in seen:
            seen["expired"] = certificates.are_due(Host(label, node, seen), within_days=0)
        self.record([["start", unit] for unit in asleep.get("stopped", ())])
        self.register_host_variables(self.state.stamped("_evenkeel_seen", seen), VariableLayer.EPHEMERAL_FACT)
        healthy = "cluster" in seen and seen["record"]["init"] != "unfinished"
        enough = healthy and self.state.mode in NEED_ONE_CONTROL_PLANE
        return {"changed": False, "enough": enough, "ansible_facts": result.get("ansible_facts", {})}

    def _discover_python_quietly(self) -> None:
        """Any Python that Ansible finds will do, so its warning for each host is only noise."""
        delegate = self._task.delegate_to
        variables = self.variables["ansible_delegated_vars"][delegate] if delegate else self.variables
        if config.get_config_value("INTERPRETER_PYTHON", variables=variables) == "auto":
            variables["ansible_python_interpreter"] = "auto_silent"
