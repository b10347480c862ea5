import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils import _paths, _static_pods, _systemd, _trial
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError
from ansible_collections.evenkeel.k8s.plugins.module_utils._files import read, write
from ansible_collections.evenkeel.k8s.plugins.modules import control_plane


def test_previous_settings_that_do_not_start_either_hold_up_no_later_repair(call, monkeypatch):
    """Such as expired certificates, which only the next change can renew."""
    monkeypatch.setattr(_static_pods, "processes", dict)
    commands = []
    monkeypatch.setattr(_systemd, "systemctl", lambda *arguments: commands.append(arguments))
    write(manifest := _static_pods.manifest("kube-apiserver"), "previous")
    _trial.begin([], {"kube-apiserver": "new"})

    with pytest.raises(ClusterError, match="Its previous settings are back, but: Gave up"):
        call(control_plane, config=[], may_restart=True)

    assert read(manifest) == "previous"
    assert commands == [("restart", "kubelet")] * 2
    assert not call(control_plane, config=[], may_restart=True).changed


def test_a_crash_is_explained_although_the_next_start_has_just_begun(call, monkeypatch):
    write(_static_pods.manifest("kube-apiserver"), "previous")
    _trial.begin([], {"kube-apiserver": "new"})
    logs = _paths.POD_LOGS / "kube-system_kube-apiserver-n1_uid/kube-apiserver"
    write(logs / "1.log", "unknown flag")
    write(logs / "2.log", "")
    # Stopped, seen down, and from then on running.
    sightings = iter([{}, {}])
    monkeypatch.setattr(_static_pods, "processes", lambda: next(sightings, {"kube-apiserver": None}))
    monkeypatch.setattr(_static_pods, "expect_healthy", lambda _: None)
    monkeypatch.setattr(_static_pods, "_SANDBOX_SECONDS", 0)
    monkeypatch.setattr(_trial, "_expect_serving", lambda: None)

    with pytest.raises(ClusterError, match=r"keeps exiting\.\nunknown flag\nIts previous settings are back, and"):
        call(control_plane, config=[], may_restart=True)
