"""Runs a playbook against the lab, so that a test can act while it runs."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Self

from . import gateway, network, paths
from .process import Command, LabError, run, wait_until

LOG = paths.OUTPUT / "playbooks.log"


class Playbook:
    """Starts at once. Each line of output is also appended to .lab/playbooks.log, with the seconds since the start."""

    launcher: Command = ()

    def __init__(self, name: str, *options: str, **variables: object) -> None:
        self.output = ""
        self.seconds = 0.0
        self._started = time.monotonic()
        extra = [f"--extra-vars={variable}={value}" for variable, value in variables.items()]
        program = Path(sys.executable).with_name("ansible-playbook")
        self._process = subprocess.Popen(
            [*self.launcher, program, "-i", paths.INVENTORY, f"evenkeel.k8s.{name}", *options, *extra],
            # Users have none of the settings that Molecule leaves in the environment.
            env={variable: value for variable, value in os.environ.items() if not variable.startswith("ANSIBLE_")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self._process.stdout
        with LOG.open("a", buffering=1) as log, self._process.stdout as lines:
            for line in lines:
                self.output += line
                self.seconds = time.monotonic() - self._started
                log.write(f"{self.seconds:6.1f} {line}")

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    @property
    def summary(self) -> str:
        found = re.search(r"(?m)^(Summary|Plan \(check mode.*)\n((?:  .*\n)+)", self.output)
        return found[2] if found else ""

    @property
    def changed_hosts(self) -> set[str]:
        return set(re.findall(r"(?m)^(\S+) +: ok=\d+ +changed=[1-9]", self.output))

    def until(self, text: str, timeout: float = 600) -> Self:
        """Return when `text` has been printed."""
        wait_until(lambda: text in self.output or not self.is_running, f"the playbook to print {text!r}", timeout, 0.02)
        if text not in self.output:
            raise LabError(f"the playbook ended without printing {text!r}:\n{self.output[-6000:]}")
        return self

    def kill(self) -> None:
        # Ansible's workers lead sessions of their own, so they are found through their parent.
        self._process.send_signal(signal.SIGSTOP)
        workers = run("pgrep", "--parent", str(self._process.pid), check=False).stdout.split()
        for leader in (*map(int, workers), self._process.pid):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(leader, signal.SIGKILL)
        self._process.wait()

    def succeeds(self) -> Self:
        if self._wait():
            raise LabError(f"the playbook failed:\n{self.output[-6000:]}")
        return self

    def fails(self) -> Self:
        if not self._wait():
            raise LabError(f"the playbook succeeded:\n{self.output[-6000:]}")
        return self

    def _wait(self) -> int:
        try:
            status = self._process.wait(timeout=1200)
        finally:
            if self.is_running:
                self.kill()
        self._reader.join(timeout=10)
        return status


class OnlinePlaybook(Playbook):
    """On a controller for which the gateway's proxy is the internet."""

    launcher = (
        *network.inside(network.SWITCH),
        *("env", "--unset=HTTPS_PROXY", f"https_proxy={gateway.PROXY_URL}", f"SSL_CERT_FILE={paths.CA_CERTIFICATE}"),
    )
