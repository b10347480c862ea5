"""Downloads through the proxy, verified by checksum."""

from __future__ import annotations

import hashlib
import http.client
import ipaddress
import os
import re
import ssl
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from typing import IO
from urllib.error import HTTPError
from urllib.parse import urlsplit

from ansible.module_utils.urls import ConnectionError as UrlError
from ansible.module_utils.urls import Request

from ._errors import ClusterError, NotYetError
from ._files import redact
from ._polling import Patience

PATIENCE = Patience(timeout=1800, delay=1, retries=4, backoff=2)
_HINTS = {
    "407": "The proxy refused the user name or password in http_proxy and https_proxy.",
    "CERTIFICATE_VERIFY_FAILED": "If a proxy inspects TLS, name its CA file in https_proxy_cert_file.",
    "404": "Check the version and the download URL variables.",
}


def published_checksum(listing: str, filename: str) -> str:
    """Reads a bare digest, or `digest  name` lines, also inside a PGP wrapper."""
    entries = re.findall(r"(?m)^\s*([0-9a-fA-F]{64})(?:[ \t]+\*?(\S+))?\s*$", listing)
    named = [digest for digest, name in entries if name.rsplit("/", 1)[-1] == filename]
    if not named and len(entries) != 1:
        raise ClusterError(f"The checksum file for {filename} holds no SHA-256 digest for it.")
    return str(named[0] if named else entries[0][0]).lower()


def exempting_ranges(no_proxy: str, urls: list[str]) -> str:
    """urllib ignores ranges in no_proxy, so name each address that one of them covers."""
    covered = []
    for host in (urlsplit(url).hostname or "" for url in urls):
        for entry in no_proxy.split(","):
            try:
                if ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False):
                    covered.append(f"[{host}]" if ":" in host else host)
            except ValueError:
                continue
    return ",".join([no_proxy, *covered])


def save_verified(chunks: Iterable[bytes], source: str, checksum: str, stream: IO[bytes]) -> None:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
        stream.write(chunk)
    if digest.hexdigest() != checksum:
        raise ClusterError(f"{source} is truncated or wrong: its SHA-256 is {digest.hexdigest()}, not {checksum}.")


class Downloader:
    def __init__(self, proxy: dict[str, str], ca_file: str | None, urls: list[str]) -> None:
        # urllib reads the proxy from this process's environment, which no program that we start inherits.
        os.environ.update(proxy)
        if proxy:
            os.environ["no_proxy"] = exempting_ranges(proxy.get("no_proxy", ""), urls)
        self._tls = ssl.create_default_context()
        if ca_file:
            try:
                self._tls.load_verify_locations(ca_file)
            except OSError as error:
                raise ClusterError(f"Cannot use the CA file {ca_file}: {error}") from error

    def text(self, url: str) -> str:
        return b"".join(self._chunks(url)).decode(errors="replace")

    def save(self, url: str, checksum: str, stream: IO[bytes]) -> None:
        save_verified(self._chunks(url), redact(url), checksum, stream)

    def _chunks(self, url: str) -> Iterator[bytes]:
        try:
            client = Request(context=self._tls, timeout=30, use_netrc=False, decompress=False, force_basic_auth=True)
            with client.get(url, unredirected_headers=["Authorization"]) as response:
                yield from iter(lambda: response.read(1 << 20), b"")
                if response.length:
                    raise NotYetError(f"{redact(url)} is truncated: {response.length} bytes are missing.")
        except (OSError, UrlError, http.client.HTTPException) as error:
            hint = next((hint for sign, hint in _HINTS.items() if re.search(rf"\b{sign}\b", str(error))), "")
            final = hint or (isinstance(error, HTTPError) and error.code == HTTPStatus.FORBIDDEN)
            raise (ClusterError if final else NotYetError)(
                redact(f"Cannot download {url}: {error}. {hint}".strip())
            ) from error
