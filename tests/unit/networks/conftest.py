"""Small stand-ins for the makers' manifests, holding only the parts that are adapted."""

import json

import pytest
from ansible.template import Templar
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.resolve import resolve

CNI = """{"plugins": [{"type": "portmap"}, {"mtu": __CNI_MTU__, "ipam": {"type": "calico-ipam"}}]}"""


def resource(kind, name, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}


def workload(kind, name, **pod):
    return resource(kind, name, spec={"template": {"spec": pod}})


@pytest.fixture
def cluster():
    def resolved(**variables):
        groups = {"kube_control_plane": ["cp1"], "kube_node": ["w1"]}
        shared = {"kube_version": "1.34.3", "ansible_inventory_sources": [], "groups": groups} | variables
        return resolve(groups, lambda host: shared | {"inventory_hostname": host}, Templar()).cluster

    return resolved


@pytest.fixture
def makers():
    variables = [{"name": "CALICO_IPV4POOL_VXLAN", "value": "CrossSubnet"}, {"name": "KEPT", "value": "1"}]
    network = {"Network": "10.244.0.0/16", "Backend": {"Type": "vxlan"}}
    calico = [
        resource(
            "ConfigMap", "calico-config", data={"calico_backend": "vxlan", "veth_mtu": "0", "cni_network_config": CNI}
        ),
        workload(
            "DaemonSet",
            "calico-node",
            hostNetwork=True,
            initContainers=[{"name": "install", "image": "quay.io/calico/cni:v1"}],
            containers=[{"name": "calico-node", "image": "quay.io/calico/node:v1", "env": variables}],
        ),
        workload("Deployment", "controllers", containers=[{"name": "main", "image": "quay.io/calico/other:v1"}]),
        resource("CustomResourceDefinition", "pools", spec={}, status={"conditions": None}),
    ]
    flannel = [
        resource("ConfigMap", "kube-flannel-cfg", data={"net-conf.json": json.dumps(network)}),
        workload(
            "DaemonSet",
            "kube-flannel-ds",
            hostNetwork=True,
            tolerations=[{"operator": "Exists", "effect": "NoSchedule"}],
            containers=[{"name": "kube-flannel", "image": "ghcr.io/flannel:v1", "args": ["--kube-subnet-mgr"]}],
        ),
    ]
    return {"calico": calico, "flannel": flannel}
