"""The wait for an apiserver's /readyz, and its options."""

from __future__ import annotations

import re
import ssl
from typing import Any

from ._errors import ClusterError
from ._https import expect_ok, trusting
from ._polling import Patience, Poller

WAIT_OPTIONS: dict[str, dict[str, Any]] = {
    "timeout": {"type": "float", "default": 600},
    "retries": {"type": "int"},
    "delay": {"type": "float", "default": 1},
    "request_timeout": {"type": "float", "default": 5},
    "successes": {"type": "int", "default": 3},
}
_URL = re.compile(r"https://(\[[0-9a-fA-F:.]+\]|[\w.-]+)(?::([0-9]{1,5}))?/?")


def wait_for_apiserver(poller: Poller, url: str, ca_cert: str, options: dict[str, Any]) -> dict[str, Any]:
    parts = _URL.fullmatch(url)
    if not parts or not 0 < int(parts[2] or 443) < 1 << 16:
        raise ClusterError(f"url must look like https://host:port, not {url!r}.")
    for name in WAIT_OPTIONS:
        may_be_zero = name in ("retries", "delay")
        if options[name] is not None and (options[name] < 0 or not (options[name] or may_be_zero)):
            raise ClusterError(f"{name} must be {'0 or more' if may_be_zero else 'above 0'}, not {options[name]}.")
    try:
        context = trusting(ca_cert)
    except (ssl.SSLError, TypeError) as error:
        raise ClusterError(f"The CA is not a PEM certificate: {error}") from error

    def attempt() -> None:
        expect_ok(f"{url.rstrip('/')}/readyz", context, min(options["request_timeout"], poller.seconds_left))

    patience = Patience(options["timeout"], options["delay"], options["retries"], options["successes"])
    poller.until(url, attempt, patience)
    return poller.tally(url)
