"""Parsers for addresses, ranges, host names and URLs."""

import re
from typing import TypedDict
from urllib.parse import quote

lazy from netaddr import INET_PTON, AddrFormatError, IPAddress, IPNetwork

from .values import Invalid, Parser, integer, matching, record, structure, text

DNS_LABEL = r"[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?"
DNS_NAME = re.compile(rf"(?=.{{1,253}}\Z){DNS_LABEL}(?:\.{DNS_LABEL})*")

port = integer(1, 65535)


class LoadBalancer(TypedDict):
    address: str | None
    port: int | None


def as_ip(value: str) -> IPAddress | None:
    if not re.fullmatch(r"[0-9.]+|[0-9a-fA-F.]*:[0-9a-fA-F:.]+", value):
        return None
    try:
        return IPAddress(value, flags=INET_PTON)
    except AddrFormatError:
        return None


def as_network(value: str) -> IPNetwork | None:
    address, _, prefix = value.partition("/")
    if as_ip(address) is None or not re.fullmatch(r"[0-9]{1,3}", prefix):
        return None
    try:
        return IPNetwork(value)
    except AddrFormatError:
        return None


def unbracketed(value: str) -> str:
    return value[1:-1] if value.startswith("[") and value.endswith("]") else value


def join_host_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def split_host_port(value: str) -> tuple[str, str | None]:
    """The last group of a bare IPv6 address is not a port."""
    parts = re.fullmatch(r"(\[.*\]|[^:]*):([^:]*)", value)
    return (unbracketed(parts[1]), parts[2]) if parts else (unbracketed(value), None)


def node_address(family: int) -> Parser[str]:
    def parse(value: object) -> str:
        address = as_ip(unbracketed(text(value)))
        if address is None or address.version != family:
            raise Invalid(f"Give one IPv{family} address, with no prefix length or port.")
        if address.is_loopback() or address.is_multicast() or not int(address):
            raise Invalid("Give an address at which the other nodes can reach this one.")
        return str(address)

    return parse


def cidr(family: int) -> Parser[str]:
    def parse(value: object) -> str:
        network = as_network(text(value))
        if network is None or network.version != family:
            raise Invalid(f"Give one IPv{family} range, as ADDRESS/PREFIX.")
        if network.ip != network.network:
            raise Invalid(f"The range does not start at that address; did you mean {network.cidr}?")
        return str(network)

    return parse


def dns_name(value: object) -> str:
    name = text(value).lower().removesuffix(".")
    if not DNS_NAME.fullmatch(name):
        raise Invalid("Use a DNS name: letters, digits, hyphens and dots, with no scheme or port.")
    return name


def host(value: object) -> str:
    name = unbracketed(text(value)).lower().removesuffix(".")
    if (address := as_ip(name)) is not None:
        return str(address)
    if not DNS_NAME.fullmatch(name) or name.rpartition(".")[2].isdigit():
        raise Invalid("Give an IP address or a DNS name, with no scheme or port.")
    return name


def certificate_name(value: object) -> str:
    name = text(value)
    return f"*.{dns_name(name[2:])}" if name.startswith("*.") else host(name)


def load_balancer(value: object) -> LoadBalancer:
    value = structure(value)
    if isinstance(value, str):
        address, given_port = split_host_port(text(value).removeprefix("https://").removesuffix("/"))
        value = {"address": address, "port": given_port}
    fields = record(value, {"address": host, "port": port})
    return {"address": fields.get("address"), "port": fields.get("port")}


def _authority(value: str) -> str:
    """Check USER:PASSWORD@HOST:PORT, and percent-encode just what Go and Python would refuse or misread."""
    credentials, at, location = value.rpartition("@")
    name, given_port = split_host_port(location)
    if ":" in name and not location.startswith("["):
        raise Invalid("Write it as http://HOST:PORT, with an IPv6 address in brackets.")
    try:
        host(name.replace("_", "-"))  # Resolvers accept underscores; only Kubernetes does not.
        if given_port is not None:
            port(given_port)
    except Invalid:
        raise Invalid("Its host or port is malformed; write it as http://[USER:PASSWORD@]HOST:PORT.") from None
    credentials = re.sub(r"%(?![0-9a-fA-F]{2})", "%25", credentials)
    return quote(credentials, safe="%:!$&'()*+,;=") + at + location


def proxy_url(value: object) -> str:
    parts = re.fullmatch(r"(?:([a-zA-Z0-9]+)://)?(.*?)(/?)", text(value))
    scheme = ((parts and parts[1]) or "http").lower()
    if not parts or scheme not in ("http", "https") or re.match(r"(?i)https?:?/|:?//", parts[2]):
        raise Invalid("Start it with http:// or https://.")
    return f"{scheme}://{_authority(parts[2])}{parts[3]}"


def url(value: object) -> str:
    parts = re.fullmatch(r"(?i)(https?)://([^/]*)(\S*)", text(value))
    if not parts:
        raise Invalid("Give a URL that starts with http:// or https:// and has no spaces.")
    return f"{parts[1].lower()}://{_authority(parts[2])}{parts[3].rstrip('/')}"


_repository = matching(
    r"(?:[a-z0-9][-a-z0-9.]*|\[[0-9a-f:]+\])(?::[0-9]+)?(?:/[a-z0-9][-a-z0-9._]*)*",
    "Give REGISTRY[:PORT][/PATH], with no scheme.",
)


def image_repository(value: object) -> str:
    return _repository(text(value).lower().rstrip("/"))
