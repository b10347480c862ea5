"""The action plugin and its module together, in this process, against a web server on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import yaml
from ansible_collections.evenkeel.k8s.plugins.action.pod_network import ActionModule
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError
from ansible_collections.evenkeel.k8s.plugins.module_utils._task import Task
from ansible_collections.evenkeel.k8s.plugins.modules import pod_network


@pytest.fixture
def site(makers):
    site = SimpleNamespace(status=200, text=yaml.safe_dump_all(makers["flannel"]), requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            self.send_response(site.status)
            self.end_headers()
            self.wfile.write(site.text.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield site
        server.shutdown()


@pytest.fixture
def run(site, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(pod_network, "COPIES", tmp_path / "copies")
    monkeypatch.setattr("os.environ", {})

    def act(*, check_mode=False, proxy=None, **view):
        def execute(arguments):
            try:
                return pod_network.fetch(Task(arguments, check_mode=check_mode))
            except ClusterError as error:
                return {"failed": True, "msg": str(error)}

        view = {"network_version": "1.0.0", "github_url": site.url, "network_manifest": None, "objects": []} | view
        action = object.__new__(ActionModule)
        action.state = SimpleNamespace(plan={"cluster": cluster(kube_network_plugin="flannel") | view})
        action._task = SimpleNamespace(args={"proxy": proxy or {}, "ca_file": None})
        action.execute = execute
        return action.act()

    return act


def test_each_version_is_downloaded_once(run, site):
    first = run()
    assert "--iface" in str(first["objects"])
    assert run() == first
    run(network_version="1.0.1")
    assert [path.split("/")[-2] for path in site.requests] == ["v1.0.0", "v1.0.1"]


def test_the_download_goes_through_the_proxy(run, site):
    assert run(github_url=f"{site.url}/mirror", proxy={"http_proxy": site.url})["objects"]
    # Only a proxy is asked for a whole URL.
    assert site.requests[0].startswith(f"{site.url}/mirror/")


def test_check_mode_keeps_no_copy(run, tmp_path):
    assert run(check_mode=True)["objects"]
    assert not list(tmp_path.iterdir())


def test_a_bundle_needs_no_download(run, site):
    assert "--iface" in str(run(network_manifest=site.text)["objects"])
    assert not site.requests


def test_a_page_that_was_no_manifest_does_not_stick(run, site):
    manifest, site.text = site.text, "<html>Please log in</html>"
    refusal = run(github_url=site.url.replace("//", "//user:hunter2@"))["msg"]
    assert "kube-flannel.yml must hold only Kubernetes objects" in refusal
    assert "hunter2" not in refusal
    assert len(site.requests) == 1
    site.text = manifest
    assert run()["objects"]


def test_a_failed_download_is_reported(run, site):
    site.status = 404
    assert "Check the version" in run()["msg"]
