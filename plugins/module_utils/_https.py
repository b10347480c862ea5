"""One HTTP request on a new connection, never through a proxy, with one deadline for all of it."""

from __future__ import annotations

import contextlib
import http.client
import socket
import ssl
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from ._errors import NotYetError


def host_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def trusting(ca_pem: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=ca_pem)
    return context


def trusting_anyone() -> ssl.SSLContext:
    """Only for a peer that no CA of ours has signed, and that is sent no secret."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def failure(layer: str, answer: str) -> NotYetError:
    return NotYetError(f"{answer} (layer: {layer})", layer=layer)


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes


class _Exchange(threading.Thread):
    """A thread, because socket timeouts bound neither a name lookup nor a server that drips bytes."""

    def __init__(
        self,
        url: str,
        context: ssl.SSLContext | None,
        timeout: float,
        method: str,
        body: bytes | None,
        headers: Mapping[str, str],
    ) -> None:
        super().__init__(daemon=True)
        self._url = urlsplit(url)
        self._tls = context
        self._timeout = timeout
        self._message = (method, self._url._replace(scheme="", netloc="").geturl(), body, headers)
        self._socket: socket.socket | None = None
        self.layer = "dns"
        self.outcome: Response | Exception | None = None

    def run(self) -> None:
        try:
            self.outcome = self._talk()
        except (OSError, UnicodeError, http.client.HTTPException) as error:
            self.outcome = error
        finally:
            if self._socket:
                self._socket.close()

    def abandon(self) -> None:
        if self._socket:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def _talk(self) -> Response:
        host, port = self._url.hostname or "", self._url.port or 443
        socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        self.layer = "connect"
        self._socket = socket.create_connection((host, port), self._timeout)
        if self._tls:
            self.layer = "tls"
            self._socket = secured = self._tls.wrap_socket(
                self._socket, server_hostname=host, do_handshake_on_connect=False
            )
            secured.do_handshake()
        self.layer = "http"
        connection = http.client.HTTPConnection(host, port)
        connection.sock = self._socket
        connection.request(*self._message)
        with connection.getresponse() as response:
            return Response(response.status, response.read())


def request(
    url: str,
    context: ssl.SSLContext | None,
    timeout: float,
    *,
    method: str = "GET",
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    exchange = _Exchange(url, context, max(timeout, 0.001), method, body, headers or {})
    exchange.start()
    exchange.join(timeout)
    outcome, layer = exchange.outcome, exchange.layer
    if isinstance(outcome, Response):
        return outcome
    exchange.abandon()
    if outcome is None or isinstance(outcome, socket.timeout):
        raise failure(layer if layer in ("dns", "connect") else "timeout", f"no answer within {timeout:.3g} s")
    raise failure(layer, str(outcome) or type(outcome).__name__)


def expect_ok(url: str, context: ssl.SSLContext | None, timeout: float) -> None:
    response = request(url, context, timeout)
    if response.status != http.client.OK:
        lines = response.body.decode(errors="replace").splitlines()
        failing = [line for line in lines if line.startswith("[-]")] or lines
        raise failure("http", f"status {response.status} {'; '.join(failing)[:200]}".rstrip())
