"""systemd, through systemctl and journalctl."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ._commands import attempt, run
from ._files import read


@dataclass(frozen=True)
class Unit:
    exists: bool
    running: bool
    enabled: bool
    needs_reload: bool
    environment: dict[str, str]


def inspect(name: str) -> Unit:
    shown = attempt(
        ["systemctl", "show", name, "--property=LoadState,ActiveState,UnitFileState,NeedDaemonReload,MainPID"]
    )
    state = dict(line.split("=", 1) for line in shown.stdout.splitlines())
    entries = read(Path(f"/proc/{state.get('MainPID', 0)}/environ")).split("\0")
    return Unit(
        exists=state.get("LoadState") == "loaded",
        running=state.get("ActiveState") == "active",
        enabled=state.get("UnitFileState") == "enabled",
        needs_reload=state.get("NeedDaemonReload") == "yes",
        environment=dict(entry.split("=", 1) for entry in entries if "=" in entry),
    )


def systemctl(*arguments: str) -> None:
    run(["systemctl", *arguments])


def journal(name: str, lines: int) -> str:
    return attempt(["journalctl", "--unit", name, "--lines", str(lines), "--no-pager", "--quiet"]).stdout
