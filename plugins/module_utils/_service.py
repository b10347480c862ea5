"""A systemd service and its files. Whether it must restart is read from its running process."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from . import _systemd
from ._commands import last_lines
from ._errors import ClusterError
from ._files import File, read, read_json, recall, redact, remember, write, write_json
from ._https import expect_ok
from ._paths import STATE, UNITS
from ._polling import Patience, Poller
from ._task import Json, Task

SETTINGS_DIGEST = "EVENKEEL_SETTINGS"
FILES_DIGEST = "EVENKEEL_FILES"
HEALTH_PATIENCE = Patience(timeout=45, successes=2)


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(json.dumps(list(parts)).encode()).hexdigest()[:20]


def digests(files: list[Json], version: str | None) -> dict[str, str]:
    """One digest of what a restart loads, and one that leaves the cluster's members out."""
    loaded = [file for file in files if file["effect"] == "restart" and file["content"]]
    return {
        SETTINGS_DIGEST: _digest(
            [version, *((file["path"], file["without_members"] or file["content"]) for file in loaded)]
        ),
        FILES_DIGEST: _digest([version, *((file["path"], file["content"]) for file in loaded)]),
    }


def next_step(unit: _systemd.Unit, wanted: dict[str, str], *, may_restart: bool, restart_pending: bool) -> str:
    """One of start, keep, restart, pending (only membership differs) and deferred (to a one-at-a-time play)."""
    if not unit.running:
        return "start"
    if unit.environment.get(FILES_DIGEST) == wanted[FILES_DIGEST]:
        return "keep"
    only_members = unit.environment.get(SETTINGS_DIGEST) == wanted[SETTINGS_DIGEST]
    if only_members and not restart_pending:
        return "pending"
    return "restart" if may_restart else "deferred"


@dataclass
class Service:
    task: Task
    name: str
    health_url: str | None

    def converge(self, files: list[Json], version: str | None, *, start: bool, **policy: bool) -> None:
        unit = _systemd.inspect(self.name)
        wanted_digests = digests(files, version)
        step = next_step(unit, wanted_digests, **policy)
        if step in ("pending", "deferred"):
            self.task.note(step, self.name)
        if step == "deferred":
            # Untried settings stay off the disk, or a reboot would load them on every node at once.
            return
        wanted = self._wanted_files(files, wanted_digests)
        found = [File.on_disk(file.path) for file in wanted]
        if step == "restart" and not (self.task.check_mode or self._fallback.exists()):
            remember(self._fallback, found)
        self._install(unit, wanted, found)
        if (step == "restart" or (step == "start" and start)) and self.task.change(step, self.name):
            self._bring_up_or_put_back(step)
        if not self.task.check_mode:
            self._fallback.unlink(missing_ok=True)
        self._reload(
            [file["content"] for file in files if file["effect"] == "reload"], fresh=step in ("start", "restart")
        )

    @property
    def _inventory(self) -> Path:
        return STATE / f"{self.name}.files.json"

    @property
    def _fallback(self) -> Path:
        """The files that last worked, kept until the new ones have."""
        return STATE / f"{self.name}.fallback.json"

    def _wanted_files(self, files: list[Json], wanted_digests: dict[str, str]) -> list[File]:
        wanted = [File(Path(file["path"]), file["content"], int(file["mode"], 8)) for file in files if file["content"]]
        stamp = "".join(f"Environment={name}={value}\n" for name, value in wanted_digests.items())
        no_longer = set(read_json(self._inventory)) - {str(file.path) for file in wanted}
        # The stamp goes last: a process that carries it has loaded all the other files.
        stamp_file = File(UNITS / f"{self.name}.service.d/evenkeel.conf", f"[Service]\n{stamp}")
        return [*(File(Path(path)) for path in sorted(no_longer - {str(stamp_file.path)})), *wanted, stamp_file]

    def _install(self, unit: _systemd.Unit, wanted: list[File], found: list[File]) -> None:
        differs = wanted != found
        if differs:
            self._own(wanted)
        for file in wanted:
            file.ensure(self.task)
        if not all(file.content for file in wanted):
            self._own([file for file in wanted if file.content])
        if not unit.enabled and self.task.change("enable", self.name):
            _systemd.systemctl("enable", self.name)
        elif (differs or unit.needs_reload) and not self.task.check_mode:
            _systemd.systemctl("daemon-reload")

    def _own(self, files: list[File]) -> None:
        if not self.task.check_mode:
            write_json(self._inventory, [str(file.path) for file in files])

    def _bring_up(self, verb: str) -> None:
        url = self.health_url
        try:
            _systemd.systemctl(verb, self.name)
            if url:
                Poller().until(url, lambda: expect_ok(url, None, 2), HEALTH_PATIENCE)
        except ClusterError as error:
            log = redact(last_lines(_systemd.journal(self.name, 40), 8))
            raise ClusterError(f"{self.name} did not come up. {error}\n{log}") from error

    def _bring_up_or_put_back(self, verb: str) -> None:
        try:
            self._bring_up(verb)
        except ClusterError as error:
            previous = recall(self._fallback)
            if not previous:
                raise
            for file in previous:
                file.save()
            self._own([file for file in previous if file.content])
            _systemd.systemctl("daemon-reload")
            self._bring_up("restart")
            self._fallback.unlink()
            raise ClusterError(f"{error}\nIts previous settings are back, and it runs again.") from error

    def _reload(self, contents: list[str], *, fresh: bool) -> None:
        marker, wanted = STATE / f"{self.name}.loaded", _digest(contents)
        if not contents or read(marker) == wanted:
            return
        if not fresh and self.task.change("reload", self.name):
            _systemd.systemctl("reload", self.name)
        if not self.task.check_mode:
            write(marker, wanted)
