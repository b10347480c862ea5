"""Writes an administrator's kubeconfig on the controller."""

from pathlib import Path

import yaml
from ansible.utils.vars import transform_to_native_types

from ..module_utils._files import File
from ..module_utils._https import host_port
from ..plugin_utils.node_action import NodeAction
from ..plugin_utils.run.state import Inventory, Json


def servers(inventory: Inventory, apiservers: dict[str, str]) -> dict[str, Json]:
    cluster = inventory["cluster"]
    if not cluster["local_load_balancer"]:
        return {cluster["cluster_name"]: {"server": f"https://{cluster['endpoint']}"}}
    # The nodes' own load balancers listen on loopback, so there is a context for each control plane, at the
    # address where the controller is known to reach it. Every apiserver's certificate has the name `kubernetes`.
    nodes = [inventory["nodes"][label] for label in cluster["control_planes"]]
    addresses = apiservers | {
        node["name"]: host_port(node["ansible_host"], cluster["kube_apiserver_port"])
        for node in nodes
        if node["ansible_host"] and node["name"] in apiservers
    }
    return {
        name: {"server": f"https://{address}", "tls-server-name": "kubernetes"} for name, address in addresses.items()
    }


def render(named_servers: dict[str, Json], credentials: dict[str, str]) -> str:
    ca = {"certificate-authority-data": credentials.pop("certificate-authority-data")}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": server | ca} for name, server in named_servers.items()],
        "users": [{"name": "admin", "user": credentials}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": "admin"}} for name in named_servers],
        "current-context": next(iter(named_servers)),
    }
    return yaml.safe_dump(transform_to_native_types(config, redact=False))


class ActionModule(NodeAction):
    def act(self) -> Json:
        result = self.execute({})
        if result.get("failed"):
            return result
        cluster = self.state.plan["cluster"]
        content = render(servers(self.state.inventory, cluster["apiservers"]), dict(result["credentials"]))
        wanted = File(Path(cluster["artifacts_dir"], "admin.conf"), content, 0o600)
        changed = File.on_disk(wanted.path) != wanted
        if changed:
            self.record([["write", f"the kubeconfig {wanted.path}"]])
            if not self._task.check_mode:
                wanted.save()
        return {"changed": changed}
