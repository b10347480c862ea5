"""Clients that keep asking while a playbook runs."""

from contextlib import contextmanager

from lab import gateway

# Anyone may read it, and the apiserver has to ask etcd for it.
API = (
    f"https://{gateway.LOAD_BALANCER_ADDRESS}:{gateway.LOAD_BALANCER_PORT}"
    "/api/v1/namespaces/kube-public/configmaps/cluster-info"
)


@contextmanager
def always_answering(url, host=gateway.HOST):
    """Asks twice a second, with one retry, and fails if any request does."""
    log = "/var/tmp/client.log"
    ask = f"curl --fail --silent --show-error --insecure --max-time 10 --output /dev/null {url}"
    host.write(log, "")
    loop = f"exec >> {log} 2>&1; while sleep 0.5; do {ask} || {ask} && echo answered || date +'FAILED %T'; done"
    host.exec("systemd-run", "--collect", "--unit=client", "sh", "-c", loop)
    try:
        yield
    finally:
        host.exec("systemctl", "stop", "client")
    lines = host.path(log).read_text().splitlines()
    assert lines.count("answered") > 5
    assert not [line for line in lines if line.startswith("FAILED")], set(lines)
