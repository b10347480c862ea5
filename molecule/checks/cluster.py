"""Questions for the cluster."""

import json

import lab
from lab import Host

STARTUP_TAINT = "evenkeel.k8s/joining"


def get(*arguments):
    return json.loads(lab.kubectl("get", *arguments, "--output=json"))


def apply(*objects):
    lab.kubectl("apply", "--filename=-", stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))


def nodes():
    return {node["metadata"]["name"]: node for node in get("nodes")["items"]}


def pods(*selection):
    return get("pods", *selection)["items"]


def is_ready(resource):
    conditions = resource.get("status", {}).get("conditions", ())
    return any(each["type"] == "Ready" and each["status"] == "True" for each in conditions)


def taints(name):
    return {taint["key"] for taint in get("node", name)["spec"].get("taints", ())}


def wait_for(condition, what, timeout=180):
    """Also outlasts moments when the API does not answer."""

    def attempt():
        try:
            return condition()
        except lab.LabError:
            return None

    return lab.wait_until(attempt, what, timeout, interval=1)


def etcd_members():
    """Waits, since the API learns of a static pod's state some seconds after the pod serves."""
    pki = "/etc/kubernetes/pki/etcd"
    etcdctl = ("etcdctl", f"--cacert={pki}/ca.crt", f"--cert={pki}/peer.crt", f"--key={pki}/peer.key")

    def ask():
        for pod in filter(is_ready, pods("-n", "kube-system", "-l", "component=etcd")):
            name = pod["metadata"]["name"]
            return lab.kubectl("-n", "kube-system", "exec", name, "--", *etcdctl, "member", "list", "-w", "json")
        return None

    listed = json.loads(wait_for(ask, "etcd's members"))
    return sorted((each.get("name", ""), each.get("isLearner", False)) for each in listed["members"])


def join_secrets():
    names = [secret["metadata"]["name"] for secret in get("secrets", "-n", "kube-system")["items"]]
    return [name for name in names if name.startswith(("bootstrap-token-", "kubeadm-certs"))]


def assert_whole():
    """Every host of the lab is a Ready, admitted node of one cluster, and etcd has exactly its control planes."""
    hosts = lab.nodes()
    assert sorted(nodes()) == sorted(host.name for host in hosts)
    wait_for(lambda: all(map(is_ready, nodes().values())), "all nodes to be Ready")
    assert not [host.name for host in hosts if STARTUP_TAINT in taints(host.name)]
    assert len({host.path("/etc/kubernetes/pki/ca.crt").read_text() for host in hosts}) == 1
    assert etcd_members() == [(host.name, False) for host in hosts if host.is_control_plane]
    assert not pods("-n", "kube-system", "-l", "app.kubernetes.io/name=evenkeel-probe")


def web_pod(name, **spec):
    """Answers HTTP with the name of its node."""
    container = {
        "name": "web",
        "image": lab.BUSYBOX_IMAGE,
        "command": ["/bin/sh", "-c", "echo $NODE > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"],
        "env": [{"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}],
    }
    container["image"] = spec.pop("image", container["image"])
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": {"app": "web", "pod": name}},
        "spec": {"containers": [container], "terminationGracePeriodSeconds": 0, **spec},
    }


def run_web_pods(names, **service_spec):
    """A pod on each node, behind a Service of its own. It outlasts any outage of its node."""
    outages = [{"key": f"node.kubernetes.io/{key}", "operator": "Exists"} for key in ("not-ready", "unreachable")]
    for name in names:
        spec = {"selector": {"pod": f"web-{name}"}, "ports": [{"port": 8080}], **service_spec}
        service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": f"web-{name}"}, "spec": spec}
        apply(web_pod(f"web-{name}", nodeName=name, tolerations=outages), service)
    lab.kubectl("wait", "--for=condition=Ready", "--timeout=120s", *(f"pod/web-{name}" for name in names))


def fetch(source, target):
    """What the pod on node `source` gets from `target`, a name or an address."""
    command = ("exec", f"web-{source}", "--", "wget", "-qO-", "-T3", f"http://{target}:8080")
    return wait_for(lambda: lab.kubectl(*command).strip(), f"{source} to reach {target}")


def assert_pods_talk(names):
    for source, target in zip(names, [*names[1:], names[0]], strict=True):
        assert fetch(source, f"web-{target}.default.svc.cluster.local") == target


def dns_nodes():
    return {pod["spec"]["nodeName"] for pod in pods("-n", "kube-system", "-l", "k8s-app=kube-dns") if is_ready(pod)}


def dns_is_settled():
    return all(map(is_ready, pods("-n", "kube-system", "-l", "k8s-app=kube-dns")))


def put_dns_on(*names):
    """One replica on each of two nodes. The scheduler's own choice differs from run to run."""
    for name in names:
        if name in dns_nodes():
            continue
        replicas = pods("-n", "kube-system", "-l", "k8s-app=kube-dns")
        spare = min(replicas, key=lambda pod: pod["spec"]["nodeName"] in names)
        others = nodes().keys() - {name}
        lab.kubectl("cordon", *others)
        lab.kubectl("delete", "pod", "-n", "kube-system", spare["metadata"]["name"])
        wait_for(lambda name=name: name in dns_nodes(), f"CoreDNS to run on {name}")
        lab.kubectl("uncordon", *others)


def remove_worker(name):
    """Leaves a blank host that is still in the inventory."""
    Host(name).wipe()
    lab.kubectl("delete", "node", name, "--ignore-not-found")
    lab.kubectl("delete", "pods", "-A", f"--field-selector=spec.nodeName={name}", "--force", "--grace-period=0")


def run_guarded_service(name, replicas, min_available, **spec):
    """A Deployment behind a Service, under a disruption budget. Returns the Service's URL."""
    pod, selector = web_pod(name, **spec), {"pod": name}
    # httpd ignores SIGTERM, so it serves until every node has dropped it from the Service.
    pod["spec"]["terminationGracePeriodSeconds"] = 4
    pod["spec"]["containers"][0]["readinessProbe"] = {"tcpSocket": {"port": 8080}, "periodSeconds": 1}
    named = {"metadata": {"name": name}}
    template = {"metadata": {"labels": selector}, "spec": pod["spec"]}
    deployment = {"replicas": replicas, "selector": {"matchLabels": selector}, "template": template}
    budget = {"minAvailable": min_available, "selector": {"matchLabels": selector}}
    apply(
        named | {"apiVersion": "apps/v1", "kind": "Deployment", "spec": deployment},
        named | {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "spec": budget},
        named | {"apiVersion": "v1", "kind": "Service", "spec": {"selector": selector, "ports": [{"port": 8080}]}},
    )
    lab.kubectl("rollout", "status", f"deployment/{name}", "--timeout=120s")
    return f"http://{get('service', name)['spec']['clusterIP']}:8080"


def cordoned():
    return {name for name, node in nodes().items() if node["spec"].get("unschedulable")}
