"""Completes the status report with what the hosts' services said, and prints it."""

from ..run.schedule import entries
from ..run.state import Journal, Json

_YES_NO = {True: "yes", False: "NO", None: "-"}


def completed(report: Json, journals: dict[str, Journal]) -> Json:
    rows, attention = [], list(report["attention"])
    for row in report["nodes"]:
        journal = journals.get(row["host"], [])
        owed, for_membership = entries(journal, "deferred"), entries(journal, "pending")
        rows.append(row | {"pending_restarts": owed, "pending_for_membership": for_membership})
        if owed:
            attention.append(
                f"{row['host']}: {', '.join(owed)} runs with other settings than the inventory's. Run `cluster`."
            )
        if "reissue" in entries(journal, "due"):
            attention.append(
                f"{row['host']}: Its apiserver's certificate has other names than the inventory. Run `cluster`."
            )
        attention += [f"{row['host']}: {unit} is stopped. Run `cluster`." for unit in entries(journal, "start")]
        attention += [f"{row['host']}: Failed {reason}" for reason in entries(journal, "failed")]
    return report | {"nodes": rows, "attention": attention, "healthy": not attention}


def _etcd(member: Json | None) -> str:
    if not member:
        return "-"
    state = "leader" if member["leader"] else "learner" if member["learner"] else "member"
    return f"{state}, {member['bytes'] >> 20} MiB" if member["alive"] else "DOWN"


def table(report: Json) -> str:
    members = {member["name"]: member for member in report["etcd"]["members"]}
    rows = [
        [
            "NODE",
            "ROLE",
            "REACHABLE",
            "READY",
            "KUBELET",
            "APISERVER",
            "CONTAINERD",
            "CERT DAYS",
            "ETCD",
            "PENDING RESTARTS",
        ]
    ]
    for row in report["nodes"]:
        pending = [*row["pending_restarts"], *(f"{unit} (membership)" for unit in row["pending_for_membership"])]
        rows.append(
            [
                row["name"],
                row["role"],
                _YES_NO[row["reachable"]],
                _YES_NO[row["ready"]] + ", cordoned" * row["cordoned"],
                *(
                    "-" if row[key] is None else str(row[key])
                    for key in ("kubelet", "apiserver", "containerd", "certificate_days")
                ),
                _etcd(members.get(row["name"])),
                ", ".join(pending) or "-",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    endpoint = report["endpoint"]
    lines += ["", f"Endpoint {endpoint['address']}: {'ready' if endpoint['ready'] else 'NOT ready'}."]
    lines.append(
        f"etcd: {len(report['etcd']['members'])} members; alarms: {', '.join(report['etcd']['alarms']) or 'none'}."
    )
    lines.append("Needs attention:" if report["attention"] else "Nothing needs attention.")
    return "\n".join([*lines, *(f"- {each}" for each in report["attention"])])
