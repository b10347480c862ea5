"""Finds the secrets in the settings, and shows values without them."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from urllib.parse import quote, quote_plus, unquote, unquote_to_bytes

HIDDEN = "***"
SECRET_KEY = re.compile(r"(?i)pass|secret|token|auth|cookie|key$")


def _forms(secret: str) -> Iterator[str]:
    yield from (secret, quote(secret, safe=""), quote_plus(secret))
    yield json.dumps(secret, ensure_ascii=False)[1:-1]  # TOML escapes the same way.
    yield re.sub(r'([\\"$`])', r"\\\1", secret)  # systemd's EnvironmentFile
    yield secret.replace("%", "%%")  # systemd's units


def _of_login(username: bytes, password: bytes) -> Iterator[str]:
    yield from _forms(password.decode(errors="replace"))
    yield b64encode(username + b":" + password).decode()


def secrets_in(value: object) -> Iterator[str]:
    """Every secret in a parsed setting, in each encoding that a file, a URL or an HTTP header gives it."""
    match value:
        case str() if login := re.match(r"https?://([^/:@]*)(?::([^/@]*))?@", value):
            username, password = login[1], login[2]
            # With no password, the user name is a token.
            yield from _forms(password or username)
            yield from _forms(unquote(password or username))
            yield from _of_login(unquote_to_bytes(username), unquote_to_bytes(password or ""))
        case {"username": str(username), "password": str(password)}:
            yield from _of_login(username.encode(), password.encode())
        case {"host": str(host), "header": dict(headers)}:
            yield from secrets_in(host)
            for name in filter(SECRET_KEY.search, headers):
                for header in headers[name]:
                    yield from _forms(header.rpartition(" ")[2])
        case dict():
            yield from secrets_in(list(value.values()))
        case list():
            for item in value:
                yield from secrets_in(item)


def without_secrets(value: object) -> object:
    """For values that may be malformed: it hides too much rather than trust their shape."""
    match value:
        case str() if re.search(r"(?i)(header|password)\W*:", value):
            return HIDDEN
        case str():
            return re.sub(r"(?s)^(\s*\w+://)?.*@", rf"\1{HIDDEN}@", value)
        case dict():
            return {
                key: HIDDEN
                if (key != "key" and SECRET_KEY.search(str(key))) or key == "header"
                else without_secrets(item)
                for key, item in value.items()
            }
        case list():
            return [without_secrets(item) for item in value]
    return value
