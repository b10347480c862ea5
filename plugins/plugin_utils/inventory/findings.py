"""Collects mistakes and warnings, so that one run reports them all and each only once."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable

from .secrets import without_secrets

MAX_NAMES = 5
MAX_VALUE_LENGTH = 200


def some_of(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - MAX_NAMES
    return ", ".join(ordered[:MAX_NAMES]) + (f" and {more} more" if more > 0 else "")


def shown(value: object) -> str:
    if value is None:
        return "unset"
    text = json.dumps(without_secrets(value), ensure_ascii=False, default=str, skipkeys=True)
    return text if len(text) <= MAX_VALUE_LENGTH else f"{text[:MAX_VALUE_LENGTH]}..."


class Findings:
    def __init__(self, host_count: int) -> None:
        self._host_count = host_count
        self._hosts: dict[tuple[str, str], set[str]] = defaultdict(set)

    def add(self, subject: str, remedy: str, hosts: Collection[str] = ()) -> None:
        """With no hosts, it is about the cluster."""
        self._hosts[subject, remedy].update(hosts)

    def about(self, variable: str, value: object, remedy: str, hosts: Collection[str] = ()) -> None:
        self.add(f"{variable} is {shown(value)}", remedy, hosts)

    def messages(self) -> list[str]:
        return sorted(f"{subject}{self._where(hosts)}. {remedy}" for (subject, remedy), hosts in self._hosts.items())

    def _where(self, hosts: set[str]) -> str:
        if not hosts:
            return ""
        return " on all hosts" if 1 < len(hosts) == self._host_count else f" on {some_of(hosts)}"
