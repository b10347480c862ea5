"""NetworkManager and SELinux, which the lab's hosts lack, against stand-ins for their commands."""

import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils import _paths, _system
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError
from ansible_collections.evenkeel.k8s.plugins.module_utils._task import Task

INTERFACES = ["cni0", "flannel*"]


@pytest.fixture
def commands(root):
    """Call it with how the commands behave. It returns those that changed something since the last call."""
    log = root / "log"

    def behave(state="active", status=0):
        lines = log.read_text().splitlines() if log.exists() else []
        log.write_text("")
        for name in ("systemctl", "setsebool"):
            script = f'[ "$1" = show ] && echo ActiveState={state} && exit; echo {name} "$@" >> {log}; exit {status}'
            (_paths.BIN / name).write_text(f"#!/bin/sh\n{script}\n")
            (_paths.BIN / name).chmod(0o755)
        return lines

    behave()
    return behave


def set_interfaces(check_mode=False):
    task = Task({}, check_mode=check_mode)
    _system.set_network_manager(task, INTERFACES)
    return task.changed


def test_a_host_without_network_manager_gets_no_file(commands):
    assert (set_interfaces(), commands()) == (False, [])


def test_network_manager_is_reloaded_once(commands):
    _paths.NETWORK_MANAGER_FILE.parent.mkdir(parents=True)
    assert (set_interfaces(check_mode=True), commands(), _paths.STATE.exists()) == (True, [], False)
    assert (set_interfaces(), commands()) == (True, ["systemctl reload NetworkManager"])
    assert "\nmatch-device=interface-name:cni0;interface-name:flannel*\n" in _paths.NETWORK_MANAGER_FILE.read_text()
    assert (set_interfaces(), commands()) == (False, [])


def test_a_stopped_network_manager_stays_stopped(commands):
    _paths.NETWORK_MANAGER_FILE.parent.mkdir(parents=True)
    commands(state="inactive")
    assert (set_interfaces(), commands()) == (True, [])


def test_the_next_run_makes_a_reload_that_did_not_happen(commands):
    _paths.NETWORK_MANAGER_FILE.parent.mkdir(parents=True)
    commands(status=1)
    with pytest.raises(ClusterError):
        set_interfaces()
    commands()
    set_interfaces()
    assert commands() == ["systemctl reload NetworkManager"]


@pytest.mark.parametrize(("value", "expected"), [("0 0", ["setsebool -P any on"]), ("1 1", []), (None, [])])
def test_only_a_boolean_that_is_off_is_turned_on(commands, value, expected):
    _system.SELINUX_BOOLEANS.mkdir(parents=True)
    if value:
        (_system.SELINUX_BOOLEANS / "any").write_text(value)
    _system.set_selinux(Task({}), ["any"])
    assert commands() == expected
