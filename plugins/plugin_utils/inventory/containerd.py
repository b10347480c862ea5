"""Parsers for containerd's runtimes, registry mirrors and credentials."""

import base64
import re
from typing import Any, NotRequired, TypedDict

from .addresses import image_repository, url
from .values import (
    Invalid,
    absolute_path,
    boolean,
    choice,
    list_of,
    mapping_of,
    matching,
    one_line,
    record,
    text,
    unquoted,
)


class Runtime(TypedDict):
    name: str
    type: str
    options: dict[str, Any]


class Mirror(TypedDict):
    host: str
    capabilities: list[str]
    skip_verify: bool
    override_path: bool
    ca: list[str]
    client: list[list[str]]
    header: dict[str, list[str]]


class Registry(TypedDict):
    prefix: str
    server: NotRequired[str]
    mirrors: list[Mirror]


class Credentials(TypedDict):
    registry: str
    username: str
    password: str


runtime_name = matching(r"[A-Za-z0-9][-A-Za-z0-9_.]*", "Use letters, digits, `-`, `_` and `.`.")


def _toml_value(value: object) -> object:
    """Kubespray pastes these into TOML, so its users write "true" for a boolean and '"text"' for a string."""
    match value:
        case None:
            raise Invalid("TOML has no null; give a value or remove the key.")
        case list():
            return [_toml_value(item) for item in value]
        case dict():
            return toml_table(value)
        case str() if value.lower() in ("true", "false"):
            return boolean(value)
        case str() if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})", value):
            return int(value)
        case str():
            return one_line(unquoted(value))
    return value


toml_table = mapping_of(text, _toml_value)


def _runtime(value: object) -> Runtime:
    fields = record(value, {"name": runtime_name, "type": text, "options": toml_table}, required=("name", "type"))
    return {"name": fields["name"], "type": fields["type"], "options": fields.get("options", {})}


def _unique(names: list[str], key: str) -> None:
    if len(set(names)) < len(names):
        raise Invalid(f"Two entries have the same `{key}`; merge them.")


def runtimes(value: object) -> list[Runtime]:
    parsed = list_of(_runtime)(value)
    _unique([runtime["name"] for runtime in parsed], "name")
    return parsed


def _registry_host(value: object) -> str:
    name = image_repository(re.sub(r"(?i)^https?://", "", text(value)))
    if "/" in name:
        raise Invalid("Give the registry as HOST[:PORT], with no path.")
    return name


def _registry_url(value: object) -> str:
    address = text(value)
    return url(address if "://" in address else f"https://{address}")


def _client_pair(value: object) -> list[str]:
    """A certificate and its key; an empty key means that one file holds both."""
    paths = list_of(absolute_path, separators=",")(value)
    if len(paths) not in (1, 2):
        raise Invalid("Give [CERTIFICATE, KEY].")
    return [*paths, ""][:2]


def _mirror(value: object) -> Mirror:
    fields = record(
        value,
        {
            "host": _registry_url,
            "capabilities": list_of(choice("pull", "resolve", "push", "referrers")),
            "skip_verify": boolean,
            "override_path": boolean,
            "ca": list_of(absolute_path, separators=","),
            "client": list_of(_client_pair, separators=","),
            "header": mapping_of(text, list_of(text, separators="\n")),
        },
        required=("host",),
    )
    return {
        "host": fields["host"],
        "capabilities": fields.get("capabilities", ["pull", "resolve"]),
        "skip_verify": fields.get("skip_verify", False),
        "override_path": fields.get("override_path", False),
        "ca": fields.get("ca", []),
        "client": fields.get("client", []),
        "header": fields.get("header", {}),
    }


def _prefix(value: object) -> str:
    return "_default" if value == "_default" else _registry_host(value)


def _registry(value: object) -> Registry:
    fields = record(value, {"prefix": _prefix, "server": _registry_url, "mirrors": list_of(_mirror)}, ("prefix",))
    prefix = fields["prefix"]
    registry: Registry = {"prefix": prefix, "mirrors": fields.get("mirrors", [])}
    if "server" in fields:
        registry["server"] = fields["server"]
    elif prefix != "_default":
        # docker.io is a name in image references; the registry itself is elsewhere.
        registry["server"] = f"https://{'registry-1.docker.io' if prefix == 'docker.io' else prefix}"
    return registry


def registries(value: object) -> list[Registry]:
    parsed = list_of(_registry)(value)
    _unique([registry["prefix"] for registry in parsed], "prefix")
    return parsed


def _password(value: object) -> str:
    if not isinstance(value, str):
        raise Invalid("It was not read as text, which can alter it; put it in quotes.")
    # Vault keeps the line end of the file or pipe that it encrypted.
    return one_line(value.rstrip("\r\n"))


def _basic_auth(value: object) -> dict[str, str]:
    try:
        username, password = base64.b64decode(text(value), validate=True).decode().split(":", 1)
    except ValueError:
        raise Invalid("Give USER:PASSWORD in base64.") from None
    return {"username": username, "password": _password(password)}


def _credentials(value: object) -> Credentials:
    parsers = {"registry": _registry_host, "username": text, "password": _password, "auth": _basic_auth}
    fields = record(value, dict(parsers), required=("registry",))
    fields = fields.get("auth", {}) | fields
    if "username" not in fields or "password" not in fields:
        raise Invalid("Add `username` and `password`.")
    return {"registry": fields["registry"], "username": fields["username"], "password": fields["password"]}


def credentials(value: object) -> list[Credentials]:
    parsed = list_of(_credentials)(value)
    _unique([entry["registry"] for entry in parsed], "registry")
    return parsed
