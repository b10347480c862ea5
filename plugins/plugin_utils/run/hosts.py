"""One reached host: what the inventory says of it beside what was seen there."""

from dataclasses import dataclass

from ...module_utils._paths import KUBELET_CONF
from ..inventory.settings import Node
from .state import Json


@dataclass(frozen=True)
class Host:
    label: str
    node: Node
    seen: Json

    @property
    def machine(self) -> Json:
        return dict(self.seen["machine"])

    @property
    def is_blank(self) -> bool:
        return not self.seen["state"]

    @property
    def record(self) -> Json:
        """A record counts only while the state that it describes is there."""
        return {} if self.is_blank else dict(self.seen["record"])

    @property
    def has_kubelet(self) -> bool:
        return str(KUBELET_CONF) in self.seen["state"]

    @property
    def is_founding(self) -> bool:
        return self.record.get("init") == "unfinished"

    def image_tag(self, component: str) -> str:
        """From its static pod's manifest."""
        return str(self.seen["images"].get(component, "")).rpartition(":")[2]

    @property
    def apiserver_version(self) -> str:
        return self.image_tag("kube-apiserver").lstrip("v")

    @property
    def address(self) -> str:
        """A node keeps the address that it joined with, even if its default route moves."""
        return str(self.node["ip"] or self.record.get("address") or self.machine["default_ip"] or "")

    @property
    def address6(self) -> str:
        return str(self.node["ip6"] or self.machine["default_ip6"] or "")


def reached(nodes: dict[str, Node], seen: dict[str, Json]) -> dict[str, Host]:
    return {label: Host(label, nodes[label], each) for label, each in sorted(seen.items()) if "error" not in each}
