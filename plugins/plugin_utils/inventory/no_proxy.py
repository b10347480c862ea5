"""The proxy exemptions, in the form that Go, curl, wget, Python and apt read most alike."""

import re
from collections.abc import Iterable
from itertools import chain

from .addresses import as_ip, as_network, split_host_port, unbracketed
from .values import Invalid, list_of, text

LOOPBACK = ("localhost", "127.0.0.1", "::1")

# Linux takes 128 KiB for one NAME=value, the final NUL included.
MAX_BYTES = 128 * 1024 - len("NO_PROXY=") - 1


def _entry(value: str) -> str:
    entry = re.sub(r"^https?://([^/]*).*", r"\1", text(value).lower())
    if octets := re.fullmatch(r"((?:[0-9]+\.){1,3})\*(?:\.\*)*", entry):
        known = octets[1].split(".")[:-1]
        entry = f"{'.'.join([*known, '0', '0', '0'][:4])}/{8 * len(known)}"
    if "/" in entry:
        address, _, prefix = entry.partition("/")
        if (network := as_network(f"{unbracketed(address)}/{prefix}")) is None:
            raise Invalid("Write a range as ADDRESS/PREFIX.")
        return str(network.cidr)
    name = re.sub(r"^\*\.", ".", split_host_port(entry)[0]).rstrip(".")
    if not name or ("*" in name and name != "*"):
        raise Invalid("Give a host, a domain, an address or a range; `*` works only alone or as in `*.corp.test`.")
    return name if (ip := as_ip(name)) is None else str(ip)


def _entries_of_item(value: object) -> list[str]:
    if isinstance(value, list):
        return entries(value)
    return [_entry(part) for part in re.split(r"[,;\s]+", value if isinstance(value, str) else text(value)) if part]


def entries(value: object) -> list[str]:
    """Normalise a string or a list, whose items may hold several entries each."""
    return sorted(set(chain.from_iterable(list_of(_entries_of_item, separators=r"[,;\s]")(value))))


def render(normal_entries: Iterable[str]) -> str:
    unique = {*LOOPBACK, *normal_entries}
    # Only Go honours `*` as one item of a list.
    return "*" if "*" in unique else ",".join(sorted(unique))
