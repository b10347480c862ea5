"""The same cluster, with its settings and certificates changed while a client polls the API."""

import json
from datetime import UTC, datetime, timedelta

import checks
import lab
from checks import clients, cluster, hosts
from lab import Host, Playbook, inventory

CONTROL_PLANES = ["cp1", "cp2", "cp3"]
NEW_NAME = "192.0.2.50"


def test_a_mistyped_flag_costs_one_apiserver_for_a_moment():
    before = hosts.control_plane(CONTROL_PLANES)
    inventory.set_group_vars(kube_kubeadm_apiserver_extra_args={"event-tll": "2h"})

    with clients.always_answering(clients.API):
        summary = Playbook("cluster", "--limit=kube_control_plane").fails().summary

    assert "unknown flag: --event-tll" in summary
    assert "Its previous settings are back, and it runs again." in summary
    assert hosts.restarted(before) == {("cp1", "kube-apiserver")}
    assert "event-tll" not in lab.kubectl("get", "configmap", "-n", "kube-system", "kubeadm-config", "--output=yaml")
    inventory.set_group_vars(kube_kubeadm_apiserver_extra_args=None)


def test_a_new_name_is_served_with_no_restart():
    inventory.set_group_vars(supplementary_addresses_in_ssl_keys=[NEW_NAME])
    before = hosts.control_plane(CONTROL_PLANES)

    assert "No restarts." in Playbook("cluster", "--limit=kube_control_plane").succeeds().summary

    assert hosts.control_plane(CONTROL_PLANES) == before
    for name in CONTROL_PLANES:
        assert NEW_NAME in str(hosts.served_certificate(name, 6443).extensions)


def test_status_sees_an_expiring_kubeconfig_and_cluster_renews_it(tmp_path):
    hosts.age_certificates("cp2", "admin.conf", "120h")
    before = hosts.control_plane(CONTROL_PLANES), hosts.files("cp2")

    output = Playbook("status", report_file=tmp_path / "status.json").fails().output

    report = json.loads((tmp_path / "status.json").read_text())
    assert report["attention"] == ["cp2: A certificate has under 120 days left. Run `renew_certs`."]
    assert report["attention"][0] in output
    assert [row["certificate_days"] for row in report["nodes"][:2]] == [364, 4]
    assert report["etcd"]["leader"] in CONTROL_PLANES
    assert hosts.files("cp2") == before[1]

    started = datetime.now(UTC)
    assert "Renewed the certificates on cp2." in Playbook("cluster", "--limit=cp2").succeeds().summary

    assert hosts.restarted(before[0]) == {("cp2", "kube-apiserver")}
    for port in (6443, 2379):
        assert hosts.served_certificate("cp2", port).not_valid_after_utc > started + timedelta(days=365, seconds=-1)
    assert "Nothing needs attention." in Playbook("status").succeeds().output


def kube_proxies():
    pods = cluster.pods("-n", "kube-system", "-l", "k8s-app=kube-proxy")
    return {pod["spec"]["nodeName"]: pod["metadata"]["uid"] for pod in pods}


def test_changed_settings_wait_for_the_lease_and_are_applied_as_predicted():
    names = CONTROL_PLANES if checks.IS_LONG else CONTROL_PLANES[:1]
    limit = f"--limit={','.join(names)}"
    volume = {"name": "extra", "hostPath": "/srv", "mountPath": "/extra", "readOnly": True}
    inventory.set_group_vars(
        kube_kubeadm_scheduler_extra_args={"v": 1},
        scheduler_extra_volumes=[volume],
        etcd_extra_vars={"ETCD_MAX_SNAPSHOTS": 7},
        etcd_extra_volumes=[volume],
        kube_proxy_strict_arp=True,
    )
    before = hosts.control_plane(CONTROL_PLANES)
    proxies = kube_proxies()
    held = {"holderIdentity": "another operator", "renewTime": f"{datetime.now(UTC):%FT%T.%fZ}"}
    lease = ("patch", "lease", "-n", "kube-system", "evenkeel-turn", "--type=merge", "--patch")
    lab.kubectl(*lease, json.dumps({"spec": held}))
    predicted = Playbook("cluster", limit, "--check", "--diff").succeeds()
    assert "+    - --max-snapshots=7" in predicted.output

    with clients.always_answering(clients.API):
        run = Playbook("cluster", limit).until("it is held by another operator")
        assert hosts.control_plane(CONTROL_PLANES) == before
        lab.kubectl(*lease, json.dumps({"spec": {"leaseDurationSeconds": 1}}))
        run.succeeds()

    assert f"Restarted etcd on {', '.join(names)}." in run.summary
    assert [line.split()[2:] for line in predicted.summary.splitlines()[1:]] == [
        line.split()[1:] for line in run.summary.splitlines()[1:]
    ]
    for name in names:
        assert "--max-snapshots=7" in hosts.command_line(name, "etcd")
        assert "--v=1" in hosts.command_line(name, "kube-scheduler")
        Host(name).shell(
            "for program in etcd kube-scheduler; do grep ' /extra ro' /proc/$(pidof $program)/mountinfo; done"
        )
    assert sorted(node for node, uid in kube_proxies().items() if uid != proxies[node]) == names
    assert {name for name, _ in hosts.restarted(before)} == set(names)
    assert "strictARP: true" in cluster.get("configmap", "-n", "kube-system", "kube-proxy")["data"]["config.conf"]
