import contextlib
import importlib
import os
import shutil
import socket
import ssl
import urllib.request
from pathlib import Path
from unittest import mock

import pytest
import trustme
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible_collections.evenkeel.k8s.plugins.module_utils import _commands, _kubeadm, _paths
from ansible_collections.evenkeel.k8s.plugins.module_utils._polling import Poller
from ansible_collections.evenkeel.k8s.plugins.module_utils._task import Task
from loopback import Server

from lab.packages import conda

PLUGINS = "ansible_collections.evenkeel.k8s.plugins"
NODE_CODE = [
    importlib.import_module(f"{PLUGINS}.{file.parent.name}.{file.stem}")
    for file in sorted(Path(_paths.__file__).parents[1].glob("module*/*.py"))
]


@pytest.fixture(scope="session")
def node_code():
    return NODE_CODE


@pytest.fixture(scope="session")
def python39():
    return conda("python-3.9", "python=3.9") / "bin/python3.9"


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    """Move the node's paths into a temporary root, which has no systemctl."""
    root = tmp_path / "root"
    monkeypatch.setattr(_kubeadm, "_WRAPPER", _kubeadm._WRAPPER.replace(str(_paths.RUN), f"{root}{_paths.RUN}"))
    for module in NODE_CODE:
        for name, value in list(vars(module).items()):
            if isinstance(value, Path):
                monkeypatch.setattr(module, name, root / value.relative_to("/"))
    _paths.BIN.mkdir(parents=True)
    for program in ("cat", "env", "rm", "sleep"):
        (_paths.BIN / program).symlink_to(shutil.which(program))
    monkeypatch.setattr(_commands, "SEARCH_PATH", str(_paths.BIN))
    monkeypatch.setattr(urllib.request, "_opener", None)
    with mock.patch.dict(os.environ):
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            del os.environ[name]
        yield root


class Clock:
    """Time passes only in a pause."""

    def __init__(self):
        self.now, self.pauses = 0, []

    def sleep(self, seconds):
        self.now += seconds
        self.pauses.append(seconds)

    def poller(self, *arguments):
        return Poller(*arguments, clock=lambda: self.now, sleep=self.sleep)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def interface():
    """The call that a module makes to Ansible: its function, its argument spec and its keywords."""

    def of(module):
        with mock.patch.object(module, "run_module") as run_module:
            module.main()
        return run_module.call_args

    return of


@pytest.fixture
def call(interface, clock):
    """Run a module in this process, with its defaults. Returns its task, with `result` added."""

    def run(module, *, check_mode=False, poller=None, **arguments):
        act, options = interface(module).args
        checked = ArgumentSpecValidator(options).validate(arguments)
        assert not checked.error_messages
        task = Task(checked.validated_parameters, check_mode=check_mode, poller=poller or clock.poller())
        task.result = act(task)
        return task

    return run


@pytest.fixture(scope="session")
def ca():
    return trustme.CA()


@pytest.fixture
def ca_path(ca, tmp_path):
    ca.cert_pem.write_to_path(path := str(tmp_path / "ca.crt"))
    return path


@pytest.fixture
def serve(ca):
    def start(answer, *, tls=True, host="127.0.0.1", name=None, issuer=ca):
        context = None
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            issuer.issue_cert(name or host).configure_cert(context)
        return servers.enter_context(Server(answer, context, host))

    with contextlib.ExitStack() as servers:
        yield start


@pytest.fixture
def idle_socket():
    """Refuses connections; after `listen()` it accepts them and says nothing."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound
