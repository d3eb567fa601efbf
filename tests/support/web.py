"""One loopback server that plays every site, under its real address. It never forwards."""

import socket
import ssl
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import trustme

_TLS_HANDSHAKE = b"\x16"


@dataclass
class Request:
    url: str
    headers: dict[str, str]

    @property
    def parameters(self):
        return dict(parse_qsl(urlsplit(self.url).query))


@dataclass
class Response:
    body: str | Iterable[str] = ""
    """Several parts are sent as they come."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


Page = str | Response | Callable[[Request], "str | Response"]


class Web(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.requests: list[Request] = []
        self.pages: dict[tuple, Page] = {}
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        trustme.CA().issue_cert("localhost").configure_cert(self.tls)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def serve(self, url: str, page: Page) -> str:
        """Answer `url`'s host and path, whatever the parameters. Anything else is a blank page."""
        self.pages[_place(url)] = page
        return url

    def finish_request(self, request, client_address):
        with suppress(OSError):
            if request.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
                with self.tls.wrap_socket(request, server_side=True) as secured:
                    _Handler(secured, client_address, self)
            else:
                _Handler(request, client_address, self)


def _place(url):
    parts = urlsplit(url)
    return parts.hostname, parts.path or "/"


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_CONNECT(self):
        """Firefox takes this server for its proxy, and finds it at the end of the tunnel too."""
        self.send_response(200)
        self.end_headers()
        self.server.finish_request(self.connection, self.client_address)

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        scheme = "https" if isinstance(self.connection, ssl.SSLSocket) else "http"
        url = f"{scheme}://{self.headers['Host']}{self.path}" if self.path[0] == "/" else self.path
        request = Request(url, {name.lower(): value for name, value in self.headers.items()})
        self.server.requests.append(request)
        page = self.server.pages.get(_place(url), "<!doctype html><title>A page</title>")
        answer = page(request) if callable(page) else page
        response = Response(answer) if isinstance(answer, str) else answer
        self.send_response(response.status)
        for name, value in (
            {"Content-Type": "text/html; charset=utf-8"} | response.headers
        ).items():
            self.send_header(name, value)
        self.end_headers()
        for part in [response.body] if isinstance(response.body, str) else response.body:
            self.wfile.write(part.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass
