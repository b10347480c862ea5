"""Returns the pod network's objects. A maker's manifest comes from the bundle or through a node, and is adapted."""

from typing import cast

from ..module_utils._files import redact
from ..plugin_utils.inventory.settings import Cluster
from ..plugin_utils.networks.manifest import adapt, manifest_url
from ..plugin_utils.node_action import NodeAction
from ..plugin_utils.run.manifests import parse
from ..plugin_utils.run.state import Json
from ..plugin_utils.run.survey import RefusedError


def _adapted(text: str, source: str, cluster: Json) -> Json:
    try:
        # libyaml takes no subclass of str, which is what Ansible hands over.
        objects = adapt(cluster["kube_network_plugin"], parse(text.encode(), source), cast(Cluster, cluster))
    except RefusedError as refusal:
        return {"failed": True, "msg": str(refusal)}
    return {"changed": False, "objects": [*cluster["objects"], *objects]}


class ActionModule(NodeAction):
    def act(self) -> Json:
        cluster = self.state.plan["cluster"]
        if not cluster["network_version"]:
            return {"changed": False, "objects": cluster["objects"]}
        if cluster["network_manifest"] is None:
            return self._through_node(cluster, refresh=False)
        return _adapted(cluster["network_manifest"], "The bundle's pod network manifest", cluster)

    def _through_node(self, cluster: Json, *, refresh: bool) -> Json:
        plugin, version = cluster["kube_network_plugin"], cluster["network_version"]
        url = manifest_url(plugin, version, cluster["github_url"])
        fetched = self.execute({**self._task.args, "name": f"{plugin}-{version}", "url": url, "refresh": refresh})
        if fetched.get("failed"):
            return fetched
        result = _adapted(fetched["manifest"], redact(url), cluster)
        # The node cannot tell a manifest from a proxy's login page, and may have kept one.
        if result.get("failed") and not fetched["downloaded"]:
            return self._through_node(cluster, refresh=True)
        return result
