import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from ansible.template import Templar
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.resolve import resolve


@pytest.fixture(scope="session")
def resolved():
    """Resolve in this process. Keyword arguments are variables of all hosts."""

    def run(hosts=None, groups=None, **shared):
        groups = {"kube_control_plane": ["cp1"], "kube_node": ["w1", "w2"]} | (groups or {})
        shared = {"kube_version": "1.34.3", "ansible_inventory_sources": [], "groups": groups} | shared
        return resolve(
            groups, lambda host: shared | (hosts or {}).get(host, {}) | {"inventory_hostname": host}, Templar()
        )

    return run


@pytest.fixture
def playbook(tmp_path):
    """Write the files, and run ansible-playbook among them."""

    def run(files, *arguments, name="evenkeel.k8s.validate"):
        for path, content in files.items():
            (file := tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content if isinstance(content, str) else json.dumps(content), newline="")
            file.chmod(0o700 if file.read_text().startswith("#!") else 0o600)
        report = tmp_path / "report.json"
        process = subprocess.run(
            [Path(sys.executable).with_name("ansible-playbook"), name, "-e", f"report_file={report}", *arguments],
            cwd=tmp_path,
            # Any attempt to reach a host fails, and stays on this machine.
            env=os.environ | {"ANSIBLE_SSH_EXECUTABLE": "false", "ANSIBLE_NOCOLOR": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )
        assert "Traceback" not in process.stdout
        return SimpleNamespace(
            ok=process.returncode == 0,
            output=process.stdout,
            report=json.loads(report.read_text()) if report.exists() else None,
        )

    return run
