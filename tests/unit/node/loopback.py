"""Real servers on loopback, and the ways in which they answer."""

import contextlib
import socket
import socketserver
import threading
from http.server import BaseHTTPRequestHandler


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.requests.append(self)
        self.server.answer(self)

    do_CONNECT = do_GET

    def log_message(self, *_):
        pass


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, answer, tls, host):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), Handler)
        self.answer, self.tls = answer, tls
        self.requests, self.connections, self.closing = [], 0, threading.Event()
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{self.port}"
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def process_request(self, request, address):
        self.connections += 1
        super().process_request(request, address)

    def finish_request(self, request, address):
        with contextlib.suppress(OSError), self.tls.wrap_socket(request, True) if self.tls else request as connection:
            super().finish_request(connection, address)

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()


def reply(status, body=b"", missing=0):
    def answer(request):
        request.send_response(status)
        request.send_header("Content-Length", len(body) + missing)
        request.end_headers()
        request.wfile.write(body)
        request.close_connection |= bool(missing)

    return answer


def in_turn(*answers):
    """The last answer repeats."""
    return lambda request: answers[min(len(request.server.requests), len(answers)) - 1](request)


def hang_up(request):
    request.close_connection = True


def hang(request):
    request.server.closing.wait()


def drip(start):
    def answer(request):
        request.wfile.write(start)
        while not request.server.closing.wait(0.02):
            request.wfile.write(b"x")

    return answer


def files(contents):
    """Also answers as a proxy does, for whole URLs."""

    def answer(request):
        content = contents.get(request.path.rpartition("/")[2], reply(404))
        (content if callable(content) else reply(200, content))(request)

    return answer


def tunnel_to(server):
    """Answers CONNECT, always with a tunnel to `server`."""

    def copy(source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)

    def answer(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(server.server_address) as upstream:
            threading.Thread(target=copy, args=[upstream, request.connection], daemon=True).start()
            copy(request.connection, upstream)
        request.close_connection = True

    return answer
