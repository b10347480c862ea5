"""One host: its disk, its power switch and a root shell."""

import platform
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import container, network, packages, paths, ssh
from .process import Command, LabError, run, wait_until
from .template import render
from .upstream import APT_HOST


@dataclass(frozen=True)
class Host:
    """`cpN`, `wN` or `gateway`."""

    name: str

    def __post_init__(self) -> None:
        network.host_number(self.name)

    @property
    def hostname(self) -> str:
        return f"host-{self.name}"

    @property
    def address(self) -> str:
        """On eth0, which has the default route."""
        return f"{network.PRIMARY}{network.host_number(self.name)}"

    @property
    def ipv6_address(self) -> str:
        """On eth0."""
        return f"{network.IPV6}{network.host_number(self.name)}"

    @property
    def second_address(self) -> str:
        """On eth1."""
        return f"{network.SECONDARY}{network.host_number(self.name)}"

    @property
    def is_control_plane(self) -> bool:
        return self.name.startswith("cp")

    @property
    def is_running(self) -> bool:
        return container.is_running(self.name)

    @property
    def directory(self) -> Path:
        return paths.HOSTS / self.name

    @property
    def network_namespace(self) -> Path:
        return self.directory / "netns"

    def path(self, path: str) -> Path:
        """A file on the host's disk, running or not. /run, /tmp and /var/lib/containerd are not on it."""
        return self.directory / "root" / path.lstrip("/")

    def write(self, path: str, content: str) -> None:
        self.path(path).parent.mkdir(parents=True, exist_ok=True)
        self.path(path).write_text(content)

    def command(self, *arguments: str) -> Command:
        """The command line that runs `arguments` as root on the host."""
        self._require_existence()
        if not self.is_running:
            raise LabError(f"{self.name} is stopped: run `lab start {self.name}`")
        return (*container.RUNC, "exec", self.name, *arguments)

    def exec(self, *arguments: str, stdin: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
        return run(*self.command(*arguments), stdin=stdin, check=check)

    def shell(self, script: str) -> str:
        """The output of a script that must succeed."""
        return self.exec("sh", "-ec", script).stdout

    def create(self, base: Path) -> None:
        """Give the host a blank disk, as a layer over `base`."""
        for name in ("root", "upper", "work", "containerd"):
            (self.directory / name).mkdir(parents=True)
        layers = f"lowerdir={base},upperdir={self.directory}/upper,workdir={self.directory}/work"
        run("mount", "-t", "overlay", "-o", layers, "overlay", self.path("/"))
        self.write(container.INIT, render("init.sh"))
        self.write("/etc/hostname", f"{self.hostname}\n")
        self.write("/etc/hosts", f"127.0.0.1 localhost\n::1 localhost\n127.0.1.1 {self.hostname}\n")
        self.write("/etc/resolv.conf", f"nameserver {network.PRIMARY}{network.GATEWAY}\n")
        self.write("/etc/systemd/journald.conf.d/lab.conf", "[Journal]\nReadKMsg=no\n")

    def create_node(self, suite: str = packages.STABLE) -> None:
        self.create(packages.node_root(suite))
        self.write(f"/home/{packages.LOGIN_USER}/.ssh/authorized_keys", ssh.public_key())
        self.write("/etc/apt/sources.list", f"deb [trusted=yes] http://{APT_HOST}/ ./\n")
        authority, bundle = paths.CA_CERTIFICATE.read_text(), "/etc/ssl/certs/ca-certificates.crt"
        self.write("/usr/local/share/ca-certificates/lab.crt", authority)
        self.write(bundle, self.path(bundle).read_text() + authority)
        # kubeadm's preflight reads it, on kernels that have no /proc/config.gz.
        if (kernel_config := Path(f"/boot/config-{platform.release()}")).exists():
            self.write(str(kernel_config), kernel_config.read_text())

    def start(self) -> None:
        if self.is_running:
            return
        self.stop()  # A host that shut itself down has left its network and cgroups.
        network.plug(self.name, self.network_namespace)
        container.start(self.name, self.hostname, self.directory)
        wait_until(self._has_booted, f"{self.name} to boot", timeout=120)

    def stop(self) -> None:
        """Pull the plug. The network goes first, so that peers get silence and no reset."""
        self._require_existence()
        network.unplug(self.name)
        container.kill(self.name)
        run(*container.RUNC, "delete", "--force", self.name)
        container.unmount_below(self.network_namespace)
        ssh.disconnect(self.address)

    def discard(self) -> None:
        if self.name == "gateway":
            raise LabError("only nodes can be wiped")
        self.stop()
        container.unmount_below(self.directory)
        shutil.rmtree(self.directory)

    def wipe(self) -> None:
        self.discard()
        self.create_node()
        self.start()

    def _has_booted(self) -> bool:
        if not self.is_running:
            raise LabError(f"{self.name} did not boot: {(self.directory / 'console.log').read_text()}")
        return self.exec("systemctl", "is-system-running", "--wait", check=False).stdout.strip() in {
            "running",
            "degraded",
        }

    def _require_existence(self) -> None:
        if not self.directory.exists():
            raise LabError(f"there is no host {self.name}: see `lab up` and `lab add`")
