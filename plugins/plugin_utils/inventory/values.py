"""Parsers for plain values. Each takes what people write and returns one normal form, or raises `Invalid`."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

import yaml

from .versions import RELEASES, SUPPORTED_MINORS, minor_of

type Parser[T] = Callable[[Any], T]

UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class Invalid(ValueError):
    """Says what is wrong with a value and the way out. It never quotes a part that may be secret."""


def unquoted(value: str) -> str:
    """INI's `:vars` sections and `-e` pass on the quotes that people type."""
    value = value.strip()
    is_quoted = len(value) > 1 and value[0] in "'\"" and value[0] == value[-1] and value[0] not in value[1:-1]
    return value[1:-1].strip() if is_quoted else value


def is_unset(value: object) -> bool:
    return value in (None, [], {}) or (isinstance(value, str) and unquoted(value) in ("", "[]", "{}"))


def one_line(value: str) -> str:
    if UNPRINTABLE.search(value):
        raise Invalid("It holds a line break or another control character; write it on one line.")
    return value


def text(value: object) -> str:
    if isinstance(value, bool | float):
        raise Invalid("It was read as a number or a boolean, which can alter it; put it in quotes.")
    if not isinstance(value, str | int):
        raise Invalid("Give one piece of text.")
    return one_line(unquoted(str(value)))


def matching(pattern: str, remedy: str) -> Parser[str]:
    compiled = re.compile(pattern)

    def parse(value: object) -> str:
        if not compiled.fullmatch(parsed := text(value)):
            raise Invalid(remedy)
        return parsed

    return parse


def boolean(value: object) -> bool:
    try:
        return BOOLEANS[unquoted(str(value)).lower()]
    except KeyError:
        raise Invalid("Use true or false.") from None


def integer(minimum: int, maximum: int = 2**31 - 1) -> Parser[int]:
    def parse(value: object) -> int:
        digits = re.fullmatch(r"([0-9]{1,10})(\.0)?", unquoted(str(value)))
        if not digits or not minimum <= int(digits[1]) <= maximum:
            raise Invalid(f"Use a whole number from {minimum} to {maximum}.")
        return int(digits[1])

    return parse


def seconds(*, allow_zero: bool = False) -> Parser[float]:
    def parse(value: object) -> float:
        number = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)s?", unquoted(str(value)))
        if not number or not (float(number[1]) or allow_zero):
            raise Invalid(f"Use a number of seconds, {'0 or more' if allow_zero else 'above 0'}.")
        duration = float(number[1])
        return int(duration) if duration.is_integer() else duration

    return parse


def choice(*names: str, **aliases: str) -> Parser[str]:
    spellings = {name.lower(): name for name in names} | aliases

    def parse(value: object) -> str:
        try:
            return spellings[unquoted(str(value)).lower()]
        except KeyError:
            raise Invalid(f"It is not supported; use one of {', '.join(names)}.") from None

    return parse


def version(value: object) -> str:
    if isinstance(value, int | float):
        raise Invalid('It was read as a number, so 1.30 and 1.3 are the same; give all three parts, as in "1.34.3".')
    parts = re.fullmatch(r"v?([0-9]+\.[0-9]+\.[0-9]+(?:-[a-z0-9.]+)?)", text(value).lower())
    if not parts:
        raise Invalid("Give the full version, as MAJOR.MINOR.PATCH.")
    return parts[1]


def kubernetes_version(value: object) -> str:
    if minor_of(parsed := version(value)) not in RELEASES or "-" in parsed:
        raise Invalid(f"It is not supported; use a release of Kubernetes {SUPPORTED_MINORS}.")
    return parsed


def checksum(value: object) -> str:
    digest = text(value).lower().removeprefix("sha256:")
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise Invalid("Use sha256: followed by 64 hexadecimal digits.")
    return digest


absolute_path = matching(r"/.*", "Give an absolute path.")


def structure(value: object) -> object:
    """INI files and `-e NAME=...` hand lists and mappings over as text."""
    if isinstance(value, str) and unquoted(value).startswith(("[", "{")):
        with suppress(yaml.YAMLError):
            return yaml.safe_load(unquoted(value))
    return value


def list_of[T](parse_item: Parser[T], separators: str = r"[,\s]") -> Parser[list[T]]:
    def parse(value: object) -> list[T]:
        value = structure(value)
        if isinstance(value, str):
            value = re.split(separators, unquoted(value))
        parsed, problems = [], []
        items = [item for item in (value if isinstance(value, list) else [value]) if not is_unset(item)]
        for position, item in enumerate(items, start=1):
            try:
                parsed.append(parse_item(item))
            except Invalid as error:
                problems.append(f"Entry {position}: {error}" if len(items) > 1 else str(error))
        if problems:
            raise Invalid(" ".join(problems))
        return parsed

    return parse


def mapping(value: object) -> dict[str, Any]:
    """Any mapping that JSON can hold."""
    if not isinstance(parsed := structure(value), dict):
        raise Invalid("Give a mapping of names to values.")
    try:
        return dict(json.loads(json.dumps(parsed, allow_nan=False)))
    except TypeError, ValueError:
        raise Invalid("It holds a date or another value that JSON lacks; put that in quotes.") from None


def mapping_of[T](parse_key: Parser[str], parse_value: Parser[T]) -> Parser[dict[str, T]]:
    def parse(value: object) -> dict[str, T]:
        parsed, problems = {}, []
        for key, item in mapping(value).items():
            try:
                parsed[parse_key(key)] = parse_value(item)
            except Invalid as error:
                problems.append(f"{key!r}: {error}")
        if problems:
            raise Invalid(" ".join(problems))
        return parsed

    return parse


def record(value: object, fields: dict[str, Parser[Any]], required: Collection[str] = ()) -> dict[str, Any]:
    """A mapping with fixed keys. Unset ones are left out."""
    given = {key: item for key, item in mapping(value).items() if not is_unset(item)}
    problems = [f"Add `{key}`." for key in required if key not in given]
    parsed = {}
    for key, item in given.items():
        try:
            if key not in fields:
                raise Invalid(f"It is not supported; the keys are {', '.join(fields)}.")
            parsed[key] = fields[key](item)
        except Invalid as error:
            problems.append(f"`{key}`: {error}")
    if problems:
        raise Invalid(" ".join(problems))
    return parsed
