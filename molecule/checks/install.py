"""The collection as a user gets it: in an environment of its own, outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import lab

CHECKOUT = lab.paths.OUTPUT.parent


class Installation:
    def __init__(self, directory):
        self.directory = directory
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
        self._environment = inherited | {"ANSIBLE_HOME": str(directory / "home")}
        subprocess.run([Path(sys.executable).resolve(), "-m", "venv", directory / "venv"], check=True)
        self.run("pip", "install", "--quiet", f"--constraint={CHECKOUT}/requirements-dev.txt", "ansible-core")

    @property
    def collection(self):
        return self.directory / "home/collections/ansible_collections/evenkeel/k8s"

    def run(self, program, *arguments, succeeds=True):
        done = subprocess.run(
            [self.directory / "venv/bin" / program, *arguments],
            cwd=self.directory,
            env=self._environment,
            input="",
            capture_output=True,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stdout[-6000:] + done.stderr
        return done.stdout + done.stderr

    def playbook(self, *arguments, succeeds=True):
        return self.run("ansible-playbook", "-i", lab.paths.INVENTORY, *arguments, succeeds=succeeds)

    def from_tarball(self):
        self.run("ansible-galaxy", "collection", "build", CHECKOUT)
        self.run("ansible-galaxy", "collection", "install", *self.directory.glob("*.tar.gz"))

    def from_git(self):
        self.run("ansible-galaxy", "collection", "install", f"git+file://{CHECKOUT}")

    def add_requirements(self):
        self.run("pip", "install", "--quiet", f"--requirement={self.collection}/requirements.txt")
