import re

import pytest
from ansible_collections.evenkeel.k8s.plugins.module_utils import _paths, _systemd
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError
from ansible_collections.evenkeel.k8s.plugins.module_utils._files import read
from ansible_collections.evenkeel.k8s.plugins.modules import services
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.node_action import despite_failure


class KilledError(Exception):
    pass


class Systemd:
    """One unit. As in systemd, a start uses the drop-in of the last reload."""

    def __init__(self, config):
        self.config, self.verbs, self.kill_at = config, [], None
        self.enabled, self.loaded, self.process = False, "", None

    def drop_in(self):
        return read(_paths.UNITS / "daemon.service.d/evenkeel.conf")

    def inspect(self, _):
        return _systemd.Unit(True, bool(self.process), self.enabled, self.loaded != self.drop_in(), self.process or {})

    def systemctl(self, verb, *_):
        if verb == self.kill_at:
            self.kill_at = None
            raise KilledError
        if verb in ("enable", "daemon-reload"):
            self.enabled, self.loaded = self.enabled or verb == "enable", self.drop_in()
            return
        self.verbs.append(verb)
        if verb != "reload":
            self.process = None
            if "broken" in read(self.config):
                raise ClusterError("exit status 1")
            self.process = dict(re.findall(r"Environment=(\w+)=(\w+)", self.loaded))


@pytest.fixture
def systemd(root, monkeypatch):
    fake = Systemd(root / "etc/daemon/config")
    monkeypatch.setattr(_systemd, "inspect", fake.inspect)
    monkeypatch.setattr(_systemd, "systemctl", fake.systemctl)
    monkeypatch.setattr(_systemd, "journal", lambda *_: "cannot use http://u:marker@proxy.test")
    return fake


@pytest.fixture
def converge(call, systemd):
    """Starts with the service running."""

    def run(
        settings="a",
        members="w1",
        backends="cp1",
        mirror="m1",
        *,
        may_restart=False,
        check_mode=False,
        times=1,
        **options,
    ):
        files = [
            {"path": "config", "content": f"{settings} {members}", "without_members": settings, "mode": "0600"},
            {"path": "backends", "content": backends, "effect": "reload"},
            {"path": "mirror", "content": mirror, "effect": "none"},
        ]
        files = [file | {"path": str(systemd.config.with_name(file["path"]))} for file in files]
        return call(
            services,
            services=[{"name": "daemon", "files": files, **options}] * times,
            may_restart=may_restart,
            check_mode=check_mode,
        )

    run()
    assert (systemd.verbs, systemd.enabled) == (["start"], True)
    systemd.verbs.clear()
    return run


def snapshot(root):
    return {
        path: (path.read_bytes(), path.stat().st_mode)
        for path in root.rglob("*")
        if path.is_file(follow_symlinks=False)
    }


@pytest.mark.parametrize(
    ("change", "verbs"),
    [
        ({"settings": "b"}, ["restart"]),
        ({"version": "2"}, ["restart"]),
        ({"members": "w1 w2"}, []),
        ({"members": "w1 w2", "restart_pending": True}, ["restart"]),
        ({"backends": "cp1 cp2"}, ["reload"]),
        ({"backends": "cp1 cp2", "settings": "b"}, ["restart"]),
        ({"mirror": "m2"}, []),
        ({"mirror": ""}, []),
    ],
    ids=str,
)
def test_a_change_is_predicted_then_made_once(converge, systemd, root, change, verbs):
    before = snapshot(root)
    predicted = converge(**change, may_restart=True, check_mode=True)
    assert (snapshot(root), systemd.verbs) == (before, [])
    done = converge(**change, may_restart=True)
    assert (done.changed, done.journal, done.diff) == (True, predicted.journal, predicted.diff)
    assert not converge(**change, may_restart=True).changed
    assert systemd.verbs == verbs


def test_membership_stays_pending_until_it_is_asked_for(converge, systemd):
    for _ in range(2):
        assert ["pending", "daemon"] in converge(members="w1 w2", may_restart=True).journal
    assert (read(systemd.config), systemd.verbs) == ("a w1 w2", [])
    assert converge(members="w1 w2", restart_pending=True).journal == [["deferred", "daemon"]]
    assert converge(members="w1 w2", restart_pending=True, may_restart=True).journal == [["restart", "daemon"]]
    assert converge(members="w1 w2").journal == []


def test_deferred_settings_stay_off_the_disk(converge, systemd, root):
    before = snapshot(root)
    task = converge(settings="b")
    assert (task.journal, task.changed) == ([["deferred", "daemon"]], False)
    assert (snapshot(root), systemd.verbs) == (before, [])


@pytest.mark.parametrize(
    ("change", "moment", "verb"),
    [
        ({"settings": "b"}, "daemon-reload", "restart"),
        ({"settings": "b"}, "restart", "restart"),
        ({"backends": "cp2"}, "reload", "reload"),
    ],
)
def test_the_next_run_does_what_a_killed_one_owed(converge, systemd, change, moment, verb):
    systemd.kill_at = moment
    with pytest.raises(KilledError):
        converge(**change, may_restart=True)
    assert converge(**change, may_restart=True).journal == [[verb, "daemon"]]
    assert not converge(**change, may_restart=True).changed


def test_settings_that_do_not_start_are_put_back(converge, systemd, root):
    before = snapshot(root / "etc")
    with pytest.raises(ClusterError, match=r"(?s)did not come up.*proxy\.test.*previous settings are back") as caught:
        converge(settings="broken", mirror="", may_restart=True)
    assert "marker" not in str(caught.value)
    assert snapshot(root / "etc") == before
    assert converge().journal == []


@pytest.mark.parametrize(("start", "verbs"), [(True, ["start"]), (False, [])])
def test_a_stopped_service(converge, systemd, start, verbs):
    systemd.process = None
    assert (converge(start=start).changed, systemd.verbs) == (start, verbs)


def test_drift_on_disk_is_repaired_with_no_restart(converge, systemd):
    systemd.config.chmod(0o644)
    (theirs := systemd.config.with_name("gpu.toml")).write_text("theirs")
    assert converge(mirror="", may_restart=True).changed
    assert (systemd.config.stat().st_mode & 0o777, systemd.verbs) == (0o600, [])
    assert (read(theirs), systemd.config.with_name("mirror").exists()) == ("theirs", False)


def test_a_diff_shows_neither_the_old_password_nor_the_new(converge):
    converge(mirror="http://u:old-marker@one.test")
    (diff,) = converge(mirror="http://u:new-marker@two.test").diff
    assert (diff["before"], diff["after"]) == ("http://$REDACTED$@one.test", "http://$REDACTED$@two.test")


def test_a_path_that_we_gave_up_is_no_longer_ours(converge, systemd):
    converge(mirror="")
    (theirs := systemd.config.with_name("mirror")).write_text("theirs")
    converge(mirror="")
    assert read(theirs) == "theirs"


def test_working_settings_are_put_back_after_a_killed_run(converge, systemd):
    systemd.kill_at = "restart"
    with pytest.raises(KilledError):
        converge(settings="broken", may_restart=True)
    with pytest.raises(ClusterError):
        converge(settings="broken", may_restart=True)
    assert systemd.process


def test_a_restart_that_worked_is_reported_although_the_next_service_fails(converge):
    worked = converge(settings="b", may_restart=True, times=2).journal
    reported = despite_failure([*worked, ["file", "other.conf"], ["restart", "other"]])
    assert [entry for entry in reported if entry[0] == "restart"] == [["restart", "daemon"]]
    assert ["file", "other.conf"] in reported
