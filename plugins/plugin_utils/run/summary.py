"""The few lines that end every run."""

from collections import defaultdict

from .schedule import entries
from .state import Journal, Json, Mode

_SHOWN = 20
_HOST_CHANGES = ("file", "install", "packages", "sysctl", "module", "selinux", "enable", "node")
# The kinds of journal entries that are worth a line: (done, predicted).
_OF_THE_CLUSTER = {
    "forget": ("Removed {what}.", "Would remove {what}."),
    "apply": ("Applied {what}.", "Would apply {what}."),
    "write": ("Wrote {what}.", "Would write {what}."),
    "evicted": ("Evicted the pod {what}, which no controller brings back.",) * 2,
}
_OF_HOSTS = {
    "in_service": ("Upgraded {hosts}.",) * 2,
    "reset": ("Reset {hosts}.", "Would reset {hosts}."),
    "shared": ("Left containerd on {hosts}, where it has other users.",) * 2,
    "kept": ("Kept the replaced etcd data in {what} on {hosts}.",) * 2,
    "renew": ("Renewed the certificates on {hosts}.", "Would renew the certificates on {hosts}."),
    "reissue": (
        "Reissued the apiserver's certificate on {hosts}.",
        "Would reissue the apiserver's certificate on {hosts}.",
    ),
}
# Only for the nodes that were there before.
_OF_SERVICES = {
    "restart": ("Restarted {what} on {hosts}.", "Would restart {what} on {hosts}."),
    "start": ("Started {what} on {hosts}.", "Would start {what} on {hosts}."),
    "reload": ("Reloaded {what} on {hosts}.", "Would reload {what} on {hosts}."),
}
_PENDING = (
    "Pending: a restart of {what} on {hosts}, only for the list of members. "
    "To do it now: -e containerd_restart_pending=true"
)


def _names(labels: list[str]) -> str:
    more = f" and {len(labels) - _SHOWN} more" if len(labels) > _SHOWN else ""
    return ", ".join(sorted(labels)[:_SHOWN]) + more


def _lines(journals: dict[str, Journal], kind: str, template: str) -> list[str]:
    hosts = defaultdict(list)
    for label, journal in journals.items():
        for what in entries(journal, kind):
            hosts[what if "{what}" in template else ""].append(label)
    return [template.format(what=what, hosts=_names(labels)) for what, labels in sorted(hosts.items())]


def _joins(newcomers: list[str], journals: dict[str, Journal], failures: dict[str, str], check_mode: bool) -> list[str]:
    joined = [
        label for label in newcomers if label not in failures and (check_mode or entries(journals[label], "admitted"))
    ]
    lines = []
    if joined:
        lines.append(f"{'Would join' if check_mode else 'Joined'}: {_names(joined)}.")
    elif not newcomers and not failures:
        lines.append("No nodes to add.")
    if left := sorted(set(newcomers).difference(joined, failures)):
        lines.append(f"Not finished, because the run stopped: {_names(left)}.")
    return lines


def _restarts(members: dict[str, Journal], proxies: list[str], failures: dict[str, str], check_mode: bool) -> list[str]:
    lines = [line for kind, texts in _OF_SERVICES.items() for line in _lines(members, kind, texts[check_mode])]
    if proxies:
        lines.append(_OF_SERVICES["restart"][check_mode].format(what="kube-proxy", hosts=_names(proxies)))
    tried = any(entries(journal, "turn") and label in failures for label, journal in members.items())
    if not (proxies or tried or any(entries(journal, "restart") for journal in members.values())):
        lines.append("No restarts.")
    owed = {
        label: [["owed", what] for what in entries(journal, "deferred") if what not in entries(journal, "restart")]
        for label, journal in members.items()
    }
    return lines + _lines(owed, "owed", "Still to restart: {what} on {hosts}.") + _lines(members, "pending", _PENDING)


def summarise(
    mode: Mode, plan: Json, journals: dict[str, Journal], failures: dict[str, str], *, check_mode: bool
) -> str:
    new, builds = set(plan["newcomers"]), mode in ("cluster", "scale")
    members = {label: journal for label, journal in journals.items() if label not in new}
    lines = _joins(plan["newcomers"], journals, failures, check_mode) if builds else []
    if check_mode or not any(entries(journal, "halt") for journal in journals.values()):
        lines += plan["intent" if check_mode else "outcome"]
    changed = [label for label, journal in members.items() if any(kind in _HOST_CHANGES for kind, _ in journal)]
    if builds and changed:
        lines.append(f"{'Would change' if check_mode else 'Changed'} settings on: {_names(changed)}.")
    for kind, texts in (_OF_THE_CLUSTER | _OF_HOSTS).items():
        # There the cleaning is done for the removed hosts by another, and the outcome tells of it.
        if not (mode == "remove_node" and kind in _OF_HOSTS):
            lines += _lines(journals, kind, texts[check_mode])
    if builds or mode == "renew_certs":
        proxies = [name for journal in journals.values() for name in entries(journal, "kube-proxy")]
        lines += _restarts(members, proxies, failures, check_mode)
    lines += [f"Failed on {label}: {reason}" for label, reason in failures.items()]
    heading = "Plan (check mode: nothing was changed)" if check_mode else "Summary"
    return "\n".join([heading, *(f"  {line.replace('\n', '\n    ')}" for line in lines)])
