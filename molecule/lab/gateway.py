"""The company network: a load balancer, DNS, a proxy, and the servers behind that proxy."""

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote

lazy import trustme

from . import images, network, packages, paths, upstream
from .host import Host
from .process import concurrently, progress, run
from .template import render

HOST = Host("gateway")

LOAD_BALANCER_ADDRESS = f"{network.PRIMARY}{network.LOAD_BALANCER}"
LOAD_BALANCER_NAME = "api.lab.test"
LOAD_BALANCER_PORT = 6443
LOAD_BALANCER_SOCKET = "/run/haproxy/admin.sock"
LOAD_BALANCER_CONNECTIONS = 2000

PROXY_NAME = "proxy.lab.test"
PROXY_PORT = 3128
PROXY_USER = "proxyuser"
PROXY_PASSWORD = "s3cret@Proxy"
PROXY_URL = f"http://{PROXY_USER}:{quote(PROXY_PASSWORD)}@{HOST.address}:{PROXY_PORT}"

PRIVATE_REGISTRY = "registry.lab.test"
REGISTRY_USER = "puller"
REGISTRY_PASSWORD = "s3cret-Registry"

FILE_SERVERS = ("dl.k8s.io", "github.com", "files.lab.test", upstream.APT_HOST)
BEHIND_PROXY = (*FILE_SERVERS, images.REGISTRY, PRIVATE_REGISTRY)
WEB_ROOT = "/srv/www"

CONFIGURATION_FILES = {
    "dnsmasq.conf": "/etc/dnsmasq.conf",
    "haproxy.cfg": "/etc/haproxy/haproxy.cfg",
    "nginx.conf": "/etc/nginx/nginx.conf",
    "registry.yml": "/etc/docker/registry/config.yml",
    "squid.conf": "/etc/squid/squid.conf",
}


@dataclass(frozen=True)
class ProxyRequest:
    client: str
    status: int
    method: str
    target: str  # host:port for CONNECT, else a URL


def password_file(user: str, password: str) -> str:
    return f"{user}:{run('openssl', 'passwd', '-apr1', '-stdin', stdin=password).stdout}"


def create() -> None:
    HOST.create(packages.gateway_root())
    authority = trustme.CA(organization_name="evenkeel lab")
    authority.cert_pem.write_to_path(paths.CA_CERTIFICATE)
    HOST.write(
        "/etc/nginx/server.pem", authority.issue_cert(*BEHIND_PROXY).private_key_and_cert_chain_pem.bytes().decode()
    )
    HOST.write("/etc/hosts", f"127.0.0.1 localhost {HOST.hostname} {' '.join(BEHIND_PROXY)}\n")
    HOST.write("/etc/squid/passwords", password_file(PROXY_USER, PROXY_PASSWORD))
    HOST.write("/etc/nginx/passwords", password_file(REGISTRY_USER, REGISTRY_PASSWORD))
    settings = {name: value for name, value in globals().items() if name.isupper()}
    control_planes = [Host(f"cp{number}") for number in range(1, network.MAX_CONTROL_PLANES + 1)]
    for name, destination in CONFIGURATION_FILES.items():
        HOST.write(destination, render(name, **settings, REGISTRY=images.REGISTRY, control_planes=control_planes))
    serve(upstream.runtime_downloads())
    serve(upstream.apt_repository())


def start() -> None:
    HOST.start()
    HOST.exec("systemctl", "start", "dnsmasq", "haproxy", "nginx", "docker-registry", "squid")  # Names one that failed.
    HOST.exec("curl", "--fail", "--retry", "30", "--retry-delay", "1", "--retry-connrefused", "127.0.0.1:5000/v2/")


def serve(tree: Path) -> None:
    # A copy, so that a test can damage a download and leave the cache whole.
    shutil.copytree(tree, HOST.path(WEB_ROOT), dirs_exist_ok=True)


def served_file(url: str) -> Path:
    """The file behind a URL, to read, replace or create."""
    return HOST.path(WEB_ROOT) / url.partition("://")[2]


def push(reference: str, image: images.Image) -> None:
    source = f"oci:{image.layout()}/oci:image"
    destination = f"docker://127.0.0.1:5000/{reference.partition('/')[2]}"
    skopeo = ("skopeo", "--insecure-policy", "copy", "--dest-tls-verify=false")
    run(*network.inside(HOST.network_namespace), *skopeo, source, destination)


def publish(kube_version: str) -> None:
    """Serve a Kubernetes version's programs and images, beside those that are there."""
    HOST.exec("systemctl", "is-active", "docker-registry")
    with progress(f"publishing Kubernetes {kube_version}"):
        serve(upstream.kubernetes_downloads(kube_version))
        concurrently(*(partial(push, *entry) for entry in images.for_kubernetes(kube_version).items()))


def proxy_log() -> list[ProxyRequest]:
    """The requests that the proxy has finished. A tunnel shows only once it has closed."""
    rows = (line.split() for line in HOST.path("/var/log/squid/access.log").read_text().splitlines())
    return [ProxyRequest(client, int(status), method, target) for client, status, method, target in rows]


def load_balancer_command(command: str) -> str:
    """Send a command to HAProxy's admin socket. The frontend is `api`; the servers are `control_planes/cpN`."""
    return HOST.exec("socat", "-", LOAD_BALANCER_SOCKET, stdin=f"{command}\n").stdout
