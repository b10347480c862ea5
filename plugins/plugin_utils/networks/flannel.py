"""Flannel, from its maker's kube-flannel.yml."""

import json

from ..inventory.settings import Cluster
from ..run.state import Json
from .objects import MissingError, container, find, json_object, pod_spec, set_environment, setting, use_endpoint

PATH = "flannel-io/flannel/releases/download/v{version}/kube-flannel.yml"


def _with_ranges(text: str, cluster: Cluster) -> str:
    network = json_object(text, "net-conf.json")
    if network.get("Backend", {}).get("Type") != "vxlan":
        raise MissingError("the vxlan backend")
    network["Network"] = cluster["kube_pods_subnet"]
    if cluster["ipv6_stack"]:
        network |= {"EnableIPv6": True, "IPv6Network": cluster["kube_pods_subnet_ipv6"]}
    return json.dumps(network, indent=2)


def adapt(objects: list[Json], cluster: Cluster) -> None:
    config = find(objects, "ConfigMap", "kube-flannel-cfg")
    pod = pod_spec(find(objects, "DaemonSet", "kube-flannel-ds"))
    agent = container(pod, "kube-flannel")
    config["data"]["net-conf.json"] = _with_ranges(setting(config, "net-conf.json"), cluster)
    if "--kube-subnet-mgr" not in agent.get("args", ()):
        raise MissingError("the argument --kube-subnet-mgr")
    # Otherwise it takes the default route's interface, and its MTU.
    set_environment(agent, {"NODE_IP": {"fieldRef": {"fieldPath": "status.hostIP"}}})
    agent["args"].append("--iface=$(NODE_IP)")
    # The maker tolerates only NoSchedule, so a NoExecute in node_taints would take the node's network away.
    pod["tolerations"] = [{"operator": "Exists"}]
    use_endpoint(pod, cluster)
