"""containerd's configuration files."""

from ..inventory.containerd import Registry
from ..inventory.settings import Cluster, Node
from .formats import environment_file, toml_file
from .state import Json

HOSTS_DIR = "/etc/containerd/certs.d"
RUNC = "io.containerd.runc.v2"


def proxy_variables(node: Node, no_proxy: str) -> dict[str, str]:
    proxies = {
        name: url for name, url in (("http_proxy", node["http_proxy"]), ("https_proxy", node["https_proxy"])) if url
    }
    return proxies | {"no_proxy": no_proxy} if proxies else {}


def _environment(node: Node, no_proxy: str) -> str:
    variables = proxy_variables(node, no_proxy)
    variables |= {name.upper(): value for name, value in variables.items()}
    if node["https_proxy_cert_file"]:
        # Go still reads the system's certificate directories beside this file.
        variables["SSL_CERT_FILE"] = node["https_proxy_cert_file"]
    return environment_file(variables)


def _runtimes(node: Node) -> Json:
    runtimes: Json = {"runc": {"runtime_type": RUNC, "options": {"SystemdCgroup": True}}}
    for runtime in node["containerd_additional_runtimes"]:
        # The kubelet has one cgroup driver for all runtimes.
        defaults = {"SystemdCgroup": True} if runtime["type"] == RUNC else {}
        runtimes[runtime["name"]] = {"runtime_type": runtime["type"], "options": defaults | runtime["options"]}
    return runtimes


def _config(node: Node, pause_image: str) -> str:
    registry: Json = {"config_path": HOSTS_DIR}
    for each in node["containerd_registry_auth"]:
        auth = {"username": each["username"], "password": each["password"]}
        registry.setdefault("configs", {})[each["registry"]] = {"auth": auth}
    runtime = {"containerd": {"default_runtime_name": node["containerd_default_runtime"], "runtimes": _runtimes(node)}}
    return toml_file(
        {
            "version": 3,
            "root": node["containerd_storage_dir"],
            "imports": ["/etc/containerd/conf.d/*.toml"],
            # Otherwise containerd starts without CRI when its settings are wrong.
            "required_plugins": ["io.containerd.grpc.v1.cri"],
            "plugins": {
                "io.containerd.cri.v1.images": {
                    "pinned_images": {"sandbox": pause_image},
                    "registry": registry,
                },
                "io.containerd.cri.v1.runtime": node["containerd_extra_runtime_args"] | runtime,
            },
        }
    )


def _hosts_file(registry: Registry) -> Json:
    mirrors = {
        mirror["host"]: {key: value for key, value in mirror.items() if key != "host" and value}
        for mirror in registry["mirrors"]
    }
    document = {key: value for key, value in (("server", registry.get("server")), ("host", mirrors)) if value}
    # containerd reads these files at each pull.
    return {
        "path": f"{HOSTS_DIR}/{registry['prefix']}/hosts.toml",
        "content": toml_file(document),
        "mode": "0600",
        "effect": "none",
    }


def containerd_files(cluster: Cluster, node: Node, pause_image: str) -> Json:
    return {
        "config": _config(node, pause_image),
        "environment": _environment(node, cluster["no_proxy"]),
        "environment_without_members": _environment(node, cluster["no_proxy_without_members"]),
        "registries": [_hosts_file(registry) for registry in node["containerd_registries_mirrors"]],
    }
