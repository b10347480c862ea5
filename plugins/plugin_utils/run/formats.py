"""Renders users' values into file formats, so that they read back as they were."""

import json
import re
from collections.abc import Mapping
from typing import Any

HEADER = "# Written by evenkeel.k8s. The next run undoes changes made here.\n"


def _toml_value(value: Any) -> str:
    match value:
        case Mapping():
            return "{" + ", ".join(f"{_toml_key(key)} = {_toml_value(each)}" for key, each in value.items()) + "}"
        case list():
            return f"[{', '.join(map(_toml_value, value))}]"
        case _:
            # JSON's scalars are TOML's too, but TOML also wants DEL escaped.
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml_value(key)


def _toml_tables(table: Mapping[str, Any], path: tuple[str, ...]) -> str:
    children = {key: value for key, value in table.items() if isinstance(value, Mapping)}
    lines = [f"{_toml_key(key)} = {_toml_value(value)}\n" for key, value in table.items() if key not in children]
    if path and (lines or not children):
        lines.insert(0, f"\n[{'.'.join(map(_toml_key, path))}]\n")
    return "".join(lines) + "".join(_toml_tables(child, (*path, key)) for key, child in children.items())


def toml_file(document: Mapping[str, Any]) -> str:
    return HEADER + _toml_tables(document, ())


def environment_file(variables: Mapping[str, str]) -> str:
    """For systemd's EnvironmentFile, where `%` is not special. With no variables there is no file."""
    lines = [f'{name}="{re.sub(r"""(["\\`$])""", r"\\\1", value)}"\n' for name, value in variables.items()]
    return HEADER + "".join(lines) if lines else ""
