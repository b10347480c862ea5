"""`ansible-test sanity`. It installs its own tools, which takes too long for `make check`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def test_sanity(tmp_path):
    copy = tmp_path / "ansible_collections/evenkeel/k8s"
    shutil.copytree(Path(__file__).parents[2], copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "benchmarks"))
    # With this in its cache it needs only a package index, and no download from Ansible's own site.
    get_pip = tmp_path / ".ansible/test/cache/get_pip_25_2.py"
    get_pip.parent.mkdir(parents=True)
    get_pip.write_text("import ensurepip; ensurepip.bootstrap()")
    (tmp_path / ".config").symlink_to(Path.home() / ".config")  # For the user's pip.conf.
    command = [Path(sys.executable).with_name("ansible-test"), "sanity", "--local", "--python=3.15"]
    command.append("--skip-test=pylint")  # It needs an archive that no package index has.
    done = subprocess.run(
        command, cwd=copy, env=os.environ | {"HOME": str(tmp_path)}, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
