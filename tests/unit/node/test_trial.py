import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils import _static_pods, _systemd, _trial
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
