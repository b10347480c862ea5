"""The playbooks, run as users run them."""

import json
from base64 import b64encode
from pathlib import Path

import pytest
from ansible.parsing.vault import VaultLib, VaultSecret

ROOT = Path(__file__).parents[3]
RESOLVE = {"import_playbook": str(ROOT / "playbooks/steps/resolve.yml"), "vars": {"_evenkeel_mode": "cluster"}}
HOSTS = "[kube_control_plane]\ncp1\n[kube_node]\nw1\nw2\n"

INI = """\
[kube-master]
CP1 ip=192.0.2.1
[kube-node]
w2.lab.test
Node-A1
[k8s-cluster:children]
kube-master
kube-node
[k8s-cluster:vars]
kube_version=" V1.34.3 "
loadbalancer_apiserver={'address': '192.0.2.10', 'port': '8443'}
additional_no_proxy=*.Corp.test, lab.test
no_proxy_exclude_workers=True
kube_pods_subnet=
helm_enabled=false
"""
SETTINGS = {
    "kube_version": "1.34.3",
    "loadbalancer_apiserver": {"address": "192.0.2.10", "port": 8443},
    "additional_no_proxy": ["lab.test", ".corp.test"],
    "kube_pods_subnet": None,
    "helm_enabled": "{{ only_kubespray | defines.this_filter }}",
}
TREE = {
    "kube_node": {"hosts": {"node-a1": None, "w2.lab.test": None}},
    "kube_control_plane": {"hosts": {"cp1": {"ip": "192.0.2.1"}}},
}
DYNAMIC = {
    "kube_control_plane": ["cp1"],
    "kube_node": ["node-a1", "w2.lab.test"],
    "all": {"vars": SETTINGS},
    "_meta": {"hostvars": {"cp1": {"ip": "192.0.2.1"}}},
}
FORMS = {
    "ini with old groups and CRLF": ({"hosts.ini": INI.replace("\n", "\r\n")}, ["-i", "hosts.ini"]),
    "script": ({"hosts.sh": f"#!/bin/sh\necho '{json.dumps(DYNAMIC)}'\n"}, ["-i", "hosts.sh"]),
    "directory with undeclared k8s_cluster and a byte-order mark": (
        {
            "site/hosts.ini": "[kube_control_plane]\ncp1\n[kube_node]\nnode-a1\nw2.lab.test\n",
            "site/host_vars/cp1.yml": "\ufeffip: 192.0.2.1\r\n",
            "site/group_vars/k8s_cluster/all.yml": SETTINGS,
        },
        ["-i", "site", "--limit", "node-a1", "--check"],
    ),
    "json with extra variables": (
        {"hosts.json": TREE},
        [
            *("-i", "hosts.json", "-e", "kube_version=v1.34.3 no_proxy_exclude_workers=yes helm_enabled=no"),
            *("-e", "loadbalancer_apiserver=192.0.2.10:8443 no_proxy=lab.test,.corp.test kube_pods_subnet=null"),
        ],
    ),
}


@pytest.mark.parametrize(("files", "arguments"), FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_cluster(playbook, files, arguments):
    run = playbook(files, *arguments)
    assert run.ok, run.output
    expected = {
        "control_plane": ["cp1"],
        "workers": ["node-a1", "w2.lab.test"],
        "kube_version": "1.34.3",
        "endpoint": "192.0.2.10:8443",
        "no_proxy": ".corp.test,.svc,10.244.0.0/16,10.96.0.0/16,127.0.0.1,192.0.2.1,192.0.2.10,::1,"
        "cluster.local,cp1,lab.test,localhost",
        "unused": ["helm_enabled"],
    }
    assert {key: run.report[key] for key in expected} == expected
    assert "192.0.2.10:8443" in run.output
    assert "changed=0" in run.output


@pytest.mark.parametrize("example", sorted((ROOT / "examples").iterdir()), ids=lambda path: path.name)
def test_examples_are_valid(playbook, example):
    run = playbook({}, "-i", example)
    assert run.ok, run.output
    assert (run.report["warnings"], run.report["unused"]) == ([], [])


def test_all_mistakes_are_listed_and_end_the_playbook(playbook):
    files = {
        "hosts.ini": "[kube_control_plane]\ncp_1\n[kube_node]\nw1 ip=10.244.0.5\n[all:vars]\nkube_version=1.30\n",
        "group_vars/all.yml": {
            "kubernetes_audit": True,
            "https_proxy": "http://user:MARKER@proxy.test:port",
            "http_proxy": "http://user:{{ a MARKER }}@proxy.test",
            "containerd_registry_auth": ["user:MARKER"],
            "kube_pod_subnet": "10.0.0.0/16",
        },
        "play.yml": [RESOLVE, {"name": "Later", "hosts": "all", "gather_facts": False}],
    }
    run = playbook(files, "-i", "hosts.ini", "-vvv", name="play.yml")
    assert not run.ok
    for expected in (
        "7 mistakes",
        "kube_version is 1.3 on all hosts",
        '"cp_1" on cp_1',
        "kubernetes_audit is true",
        'https_proxy is "http://***@proxy.test:port"',
        "10.244.0.0/16 overlaps the address of w1 (10.244.0.5)",
        "Did you mean kube_pods_subnet?",
    ):
        assert expected in run.output
    assert "MARKER" not in run.output
    assert "PLAY [Later]" not in run.output


def test_validate_fails_on_an_overlap_alone(playbook):
    run = playbook({"hosts.ini": HOSTS}, "-i", "hosts.ini", "-e", "kube_version=1.34.3 kube_pods_subnet=10.96.0.0/12")
    assert not run.ok
    assert "10.96.0.0/12 overlaps kube_service_addresses 10.96.0.0/16" in run.output
    assert run.report is None


def test_an_empty_inventory_is_a_mistake(playbook):
    run = playbook({})
    assert not run.ok
    assert "kube_control_plane has no hosts" in run.output


def vaulted(text):
    encrypted = VaultLib().encrypt(text, VaultSecret(b"vault-key")).decode()
    return "!vault |\n" + "".join(f"      {line}\n" for line in encrypted.splitlines())


SECRETS = {
    "key": "vault-key",
    "hosts.ini": HOSTS,
    "group_vars/k8s_cluster.yml": f"""\
kube_version: 1.34.3
http_proxy: !unsafe 'http://u:MARKER1 {{{{ x }}}}"é%40@proxy.test:3128'
https_proxy: {vaulted("http://u:MARKER2@proxy.test:3128\n")}
containerd_registry_auth:
  - registry: registry.test
    username: u
    password: !unsafe 'MARKER3 {{{{ 1 + 1 }}}}\\$'
kubeadm_download_url: "https://u:MARKER4@files.test/{{{{ image_arch }}}}/kubeadm"
ansible_user: linked
""",
}
SECRET_ARGUMENTS = ("-i", "hosts.ini", "--vault-password-file", "key", "-vvv", "--diff")


def test_validate_shows_no_secret(playbook):
    run = playbook(SECRETS, *SECRET_ARGUMENTS)
    assert run.ok, run.output
    assert run.report["proxies"] == ["http://***@proxy.test:3128"]
    assert "MARKER" not in run.output + json.dumps(run.report)


def test_later_plays_get_the_description_with_secrets_masked(playbook):
    basic = b64encode('u:MARKER1 {{ x }}"é@'.encode()).decode()
    expectations = [
        "found.anchor == 'w2' and found.limit == ['w2'] and found.nodes | list == ['cp1', 'w1', 'w2']",
        "found.overlaps | length == 1",
        "hostvars.cp1.ansible_user == 'linked' and groups.kube_control_plane == ['cp1']",
        "found.nodes.w1.containerd_registry_auth[0].password[8:19] == '{' ~ '{ 1 + 1 }}'",
        "found.nodes.w1.kubeadm_download_url.endswith('/{arch}/kubeadm')",
        "'*.A.test' | evenkeel.k8s.no_proxy(['b.test:80']) == '.a.test,127.0.0.1,::1,b.test,localhost'",
    ]
    later = {
        "hosts": "{{ hostvars.localhost._evenkeel_inventory.anchor }}",
        "gather_facts": False,
        "vars": {"found": "{{ hostvars.localhost._evenkeel_inventory }}"},
        "tasks": [
            {"assert": {"that": expectations}},
            {"debug": {"msg": ["{{ found.nodes.w1 }}", "{{ found.nodes.w1.http_proxy | urldecode }}", basic]}},
        ],
    }
    arguments = (*SECRET_ARGUMENTS, "--check", "--limit", "w2", "-e", "kube_pods_subnet=10.96.0.0/12")
    run = playbook(SECRETS | {"play.yml": [RESOLVE, later]}, *arguments, name="play.yml")
    assert run.ok, run.output
    assert "http://u:$REDACTED$@proxy.test:3128" in run.output
    assert "MARKER" not in run.output
    assert basic not in run.output
