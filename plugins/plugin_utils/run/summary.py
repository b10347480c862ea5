"""The few lines that end every run."""

from collections import defaultdict

from .schedule import entries
from .state import Journal

_SHOWN = 20
# What is worth a line for the nodes that were there before: (done, predicted).
_SERVICE_VERBS = {
    "restart": ("Restarted", "Would restart"),
    "start": ("Started", "Would start"),
    "reload": ("Reloaded", "Would reload"),
}
_HOST_CHANGES = ("file", "install", "packages", "sysctl", "module", "enable", "node")
_CLUSTER_VERBS = {
    "forget": ("Removed", "Would remove"),
    "apply": ("Applied", "Would apply"),
    "kubeconfig": ("Wrote", "Would write"),
}


def _names(labels: list[str]) -> str:
    more = f" and {len(labels) - _SHOWN} more" if len(labels) > _SHOWN else ""
    return ", ".join(sorted(labels)[:_SHOWN]) + more


def _where(journals: dict[str, Journal], kind: str) -> list[str]:
    hosts = defaultdict(list)
    for label, journal in journals.items():
        for what in entries(journal, kind):
            hosts[what].append(label)
    return [f"{what} on {_names(labels)}" for what, labels in sorted(hosts.items())]


def summarise(newcomers: list[str], journals: dict[str, Journal], failures: dict[str, str], *, check_mode: bool) -> str:
    new = set(newcomers)
    members = {label: journal for label, journal in journals.items() if label not in new}
    joined = [
        label for label in newcomers if label not in failures and (check_mode or entries(journals[label], "admitted"))
    ]
    lines = []
    if joined:
        lines.append(f"{'Would join' if check_mode else 'Joined'}: {_names(joined)}.")
    elif not newcomers and not failures:
        lines.append("No nodes to add.")
    if left := sorted(new.difference(joined, failures)):
        lines.append(f"Not finished, because the run stopped: {_names(left)}.")
    if changed := [label for label, journal in members.items() if any(kind in _HOST_CHANGES for kind, _ in journal)]:
        lines.append(f"{'Would change' if check_mode else 'Changed'} settings on: {_names(changed)}.")
    for kind, verbs in _CLUSTER_VERBS.items():
        lines += [f"{verbs[check_mode]} {what}." for journal in journals.values() for what in entries(journal, kind)]
    for kind, verbs in _SERVICE_VERBS.items():
        lines += [f"{verbs[check_mode]} {where}." for where in _where(members, kind)]
    tried = any(entries(journal, "deferred") and label in failures for label, journal in members.items())
    if not _where(members, "restart") and not tried:
        lines.append("No restarts.")
    owed = {
        label: [["owed", what] for what in entries(journal, "deferred") if what not in entries(journal, "restart")]
        for label, journal in members.items()
    }
    lines += [f"Still to restart: {where}." for where in _where(owed, "owed")]
    lines += [
        f"Pending: a restart of {where}, only for the list of members. To do it now: -e containerd_restart_pending=true"
        for where in _where(members, "pending")
    ]
    lines += [f"Failed on {label}: {reason}" for label, reason in failures.items()]
    heading = "Plan (check mode: nothing was changed)" if check_mode else "Summary"
    return "\n".join([heading, *(f"  {line.replace('\n', '\n    ')}" for line in lines)])
