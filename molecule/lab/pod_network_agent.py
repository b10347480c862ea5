"""The lab's pod network: a bridge on each node and a route to every other node's pods.

Runs in a DaemonSet with the host's own Python, so it keeps to what Debian 12 has.
"""

from __future__ import annotations

import http.client
import json
import os
import queue
import signal
import ssl
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
CNI_CONFIG = Path("/etc/cni/net.d/10-lab.conflist")
HOLD_ROUTES_MARKER = Path("/etc/lab/hold-routes")
API_ERRORS = (OSError, ValueError, http.client.HTTPException)


def request(method: str, path: str, body: object = None) -> http.client.HTTPResponse:
    context = ssl.create_default_context(cafile=ACCOUNT / "ca.crt")
    # The Service is silent until kube-proxy has started, and a new attempt is quicker than TCP's back-off.
    connection = http.client.HTTPSConnection(os.environ["KUBERNETES_SERVICE_HOST"], timeout=0.5, context=context)
    connection.connect()
    connection.sock.settimeout(20)
    headers = {
        "Authorization": f"Bearer {(ACCOUNT / 'token').read_text()}",
        "Content-Type": "application/strategic-merge-patch+json",
    }
    connection.request(method, path, json.dumps(body) if body else None, headers)
    response = connection.getresponse()
    if response.status != 200:
        raise http.client.HTTPException(f"{method} {path}: {response.status}")
    return response


def watch_nodes(snapshots: queue.SimpleQueue[dict[str, Any]]) -> None:
    while True:
        try:
            with closing(request("GET", "/api/v1/nodes")) as response:
                listing = json.load(response)
            nodes = {node["metadata"]["name"]: node for node in listing["items"]}
            snapshots.put(dict(nodes))
            version = listing["metadata"]["resourceVersion"]
            with closing(
                request("GET", f"/api/v1/nodes?watch=1&timeoutSeconds=15&resourceVersion={version}")
            ) as events:
                for event in map(json.loads, events):
                    node = event["object"]
                    if event["type"] == "DELETED":
                        nodes.pop(node["metadata"]["name"], None)
                    elif event["type"] != "ERROR":
                        nodes[node["metadata"]["name"]] = node
                    snapshots.put(dict(nodes))
        except API_ERRORS as error:
            print(f"watching nodes: {error}", flush=True)
            time.sleep(0.1)


def pod_ranges(node: dict[str, Any]) -> list[str]:
    return list(node.get("spec", {}).get("podCIDRs", []))


def routes_to(nodes: list[dict[str, Any]]) -> dict[str, str]:
    return {
        pod_range: address["address"]
        for node in nodes
        for pod_range in pod_ranges(node)
        for address in node["status"].get("addresses", [])
        if address["type"] == "InternalIP" and (":" in address["address"]) == (":" in pod_range)
    }


def write_cni_config(ranges: list[str]) -> None:
    # Leases live in /run, so that a power cut leaks none.
    ipam = {"type": "host-local", "dataDir": "/run/cni-leases", "ranges": [[{"subnet": subnet}] for subnet in ranges]}
    plugins = [
        {"type": "bridge", "bridge": "cni0", "isDefaultGateway": True, "hairpinMode": True, "ipam": ipam},
        {"type": "portmap", "capabilities": {"portMappings": True}},
    ]
    partial = CNI_CONFIG.with_suffix(".partial")
    partial.write_text(json.dumps({"cniVersion": "1.0.0", "name": "lab", "plugins": plugins}))
    partial.replace(CNI_CONFIG)


def masquerade(ranges: list[str], destination: str) -> None:
    """Let pods talk to the gateway, which has no route back to them."""
    for pod_range in ranges:
        rule = ["POSTROUTING", "-t", "nat", "-s", pod_range, "-d", destination, "-j", "MASQUERADE"]
        if ":" not in pod_range and subprocess.call(["iptables-nft", "-C", *rule], stderr=subprocess.DEVNULL):
            subprocess.check_call(["iptables-nft", "-A", *rule])


def change_routes(installed: dict[str, str], wanted: dict[str, str]) -> None:
    commands = [f"route delete {pod_range}\n" for pod_range in installed.keys() - wanted.keys()]
    commands += [
        f"route replace {pod_range} via {address}\n" for pod_range, address in wanted.items() - installed.items()
    ]
    # One node on a subnet that we cannot reach must not cost the routes to the others.
    subprocess.run(["/usr/bin/ip", "-force", "-batch", "-"], input="".join(commands), text=True, check=False)


def report_network_available(name: str) -> bool:
    condition = {"type": "NetworkUnavailable", "status": "False", "reason": "LabNetworkIsUp"}
    try:
        request("PATCH", f"/api/v1/nodes/{name}/status", {"status": {"conditions": [condition]}}).close()
    except API_ERRORS as error:
        print(f"reporting the network: {error}", flush=True)
        return False
    return True


def main(name: str, outside: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # Process 1 has no default handler.
    snapshots: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=watch_nodes, args=(snapshots,), daemon=True).start()
    nodes: dict[str, Any] = {}
    while not (ranges := pod_ranges(nodes.get(name, {}))):
        nodes = snapshots.get()
    write_cni_config(ranges)
    masquerade(ranges, outside)

    installed: dict[str, str] = {}
    reported = False
    while True:
        held = HOLD_ROUTES_MARKER.exists()
        wanted = {} if held else routes_to([node for other, node in nodes.items() if other != name])
        if wanted != installed:
            change_routes(installed, wanted)
            installed = wanted
        if not held and not reported:
            reported = report_network_available(name)
        with suppress(queue.Empty):
            nodes = snapshots.get(timeout=0.5)


if __name__ == "__main__":
    main(*sys.argv[1:])
