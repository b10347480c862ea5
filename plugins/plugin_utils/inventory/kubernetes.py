"""Parsers for what Kubernetes checks only when it is too late: labels, taints and flags."""

import re
from typing import Any, NotRequired, TypedDict

from .addresses import DNS_NAME
from .values import (
    Invalid,
    Parser,
    absolute_path,
    boolean,
    choice,
    list_of,
    mapping_of,
    matching,
    one_line,
    record,
    structure,
    text,
)

NAME = r"[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
NAME_RULE = "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end"


type Volume = dict[str, Any]


class Taint(TypedDict):
    key: str
    value: NotRequired[str]
    effect: str


def label_key(value: object) -> str:
    prefix, slash, name = (key := text(value)).rpartition("/")
    if not re.fullmatch(NAME, name) or (slash and not DNS_NAME.fullmatch(prefix)):
        raise Invalid(f"Kubernetes takes as a key an optional lower-case DOMAIN/ and {NAME_RULE}.")
    return key


_label_text = matching(f"(?:{NAME})?", f"Kubernetes takes as a value {NAME_RULE}.")


def label_value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else _label_text("" if value is None else value)


def labels(value: object) -> dict[str, str]:
    value = structure(value)
    if isinstance(value, str | list):
        value = dict(pair.partition("=")[::2] for pair in list_of(text, separators=",")(value))
    return mapping_of(label_key, label_value)(value)


def _taint(value: object) -> Taint:
    if isinstance(value, str):
        parts = re.fullmatch(r"(?P<key>[^=:]*)(?:=(?P<value>[^:]*))?:(?P<effect>.*)", text(value))
        if not parts:
            raise Invalid("Write a taint as KEY=VALUE:EFFECT or KEY:EFFECT.")
        value = parts.groupdict()
    effect = choice("NoSchedule", "PreferNoSchedule", "NoExecute")
    fields = record(value, {"key": label_key, "value": label_value, "effect": effect}, required=("key", "effect"))
    taint: Taint = {"key": fields["key"], "effect": fields["effect"]}
    if "value" in fields:
        taint["value"] = fields["value"]
    return taint


def taints(value: object) -> list[Taint]:
    parsed = list_of(_taint, separators=",")(value)
    if len({(taint["key"], taint["effect"]) for taint in parsed}) < len(parsed):
        raise Invalid("Two taints have the same key and effect; keep one.")
    return parsed


def _flag_name(value: object) -> str:
    return matching(r"[a-z][-a-z0-9_.]*", "Use a flag's name as the key.")(text(value).removeprefix("--"))


def _flag_value(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case list():
            return ",".join(map(_flag_value, value))
        case dict():
            raise Invalid("Give the flag's value as text.")
        case None:
            return ""
    return one_line(str(value).strip())


flags = mapping_of(_flag_name, _flag_value)


def _etcd_flag_name(value: object) -> str:
    name = text(value)
    return _flag_name(name.removeprefix("ETCD_").lower().replace("_", "-") if name.startswith("ETCD_") else name)


etcd_flags = mapping_of(_etcd_flag_name, _flag_value)


def _volume(value: object) -> Volume:
    fields: dict[str, Parser[Any]] = {
        "name": matching(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", "Use at most 63 lower-case letters, digits and `-`."),
        "hostPath": absolute_path,
        "mountPath": absolute_path,
        "readOnly": boolean,
        "pathType": choice("Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"),
    }
    return {"readOnly": False} | record(value, fields, required=("name", "hostPath", "mountPath"))


def volumes(value: object) -> list[Volume]:
    parsed = list_of(_volume)(value)
    if len({volume["name"] for volume in parsed}) < len(parsed):
        raise Invalid("Two volumes have the same name; rename one.")
    return parsed
