"""Answers each HTTP request, or lets it become a websocket."""

import hmac
import re
from collections.abc import Sized
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets import Headers, InvalidHeader, Request, Response
from websockets.asyncio.server import ServerConnection
from websockets.headers import parse_authorization_basic

from fedps_server.network.coordinator import Coordinator
from fedps_server.network.limits import MinuteLimit
from fedps_server.network.status_page import render_status
from fedps_server.status import read_status
from fedps_server.storage import versions

_FILE_PART = re.compile(r"/files/([0-9a-f]{64})/([0-9]{1,6})")
_PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Routes:
    def __init__(self, coordinator: Coordinator, password: str, connections: Sized) -> None:
        self._coordinator, self._password, self._connections = coordinator, password, connections
        self._settings = coordinator.settings
        self._rate = MinuteLimit(self._settings.limits.requests_per_address_per_minute)

    async def answer(self, connection: ServerConnection, request: Request) -> Response | None:
        path = request.path.partition("?")[0]
        address = self._address(connection, request)
        if address is not None and not self._rate.allows(address):
            return self._refuse(HTTPStatus.TOO_MANY_REQUESTS, "too_often")
        if path == "/health":
            await self._coordinator.stored(versions.released)
            return _response(HTTPStatus.OK, "ok\n")
        if path in ("/", "/status", "/metrics"):
            return await self._report(path, request)
        if len(self._connections) > self._settings.limits.connections:
            return self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "full")
        if path == "/sync":
            return None
        if wanted := _FILE_PART.fullmatch(path):
            sha256, number = wanted[1], int(wanted[2])
            if part := await self._coordinator.stored(
                lambda database: versions.read_part(database, sha256, number)
            ):
                cache = "public, max-age=31536000, immutable"
                return _response(HTTPStatus.OK, part, "application/octet-stream", cache)
        return _response(HTTPStatus.NOT_FOUND, "There is no such page.\n")

    async def _report(self, path: str, request: Request) -> Response:
        if not self._settings.network.public_status and not self._is_operator(request):
            response = _response(
                HTTPStatus.UNAUTHORIZED, "`fedps-server password` prints the password.\n"
            )
            response.headers["WWW-Authenticate"] = 'Basic realm="fedps server"'
            return response
        coordinator = self._coordinator
        if path == "/metrics":
            text = generate_latest(coordinator.metrics.registry)
            return _response(HTTPStatus.OK, text, CONTENT_TYPE_LATEST)
        status = await coordinator.stored(lambda database: read_status(database, running=True))
        status.activity = coordinator.activity
        page = await coordinator.stored(lambda _: render_status(status))
        return _response(HTTPStatus.OK, page, "text/html; charset=utf-8")

    def _is_operator(self, request: Request) -> bool:
        try:
            _, password = parse_authorization_basic(request.headers["Authorization"])
        except (LookupError, InvalidHeader, ValueError):
            return False
        return hmac.compare_digest(password.encode(), self._password.encode())

    def _address(self, connection: ServerConnection, request: Request) -> str | None:
        """Whom to count a request against: nobody, if a trusted proxy names no one behind it."""
        peer = str(connection.remote_address[0])
        if peer not in self._settings.network.trusted_proxies:
            return peer
        forwarded = request.headers.get_all("X-Forwarded-For")
        return forwarded[-1].rpartition(",")[2].strip() if forwarded else None

    def _refuse(self, status: HTTPStatus, code: str) -> Response:
        self._coordinator.metrics.refusals.labels(code).inc()
        response = _response(status, f"{status.phrase}; try again later.\n")
        response.headers["Retry-After"] = "60"
        return response


def _response(
    status: HTTPStatus,
    content: str | bytes,
    kind: str = "text/plain; charset=utf-8",
    cache: str = "no-store",
) -> Response:
    body = content.encode() if isinstance(content, str) else content
    headers = {
        "Connection": "close",
        "Content-Type": kind,
        "Content-Length": str(len(body)),
        "Cache-Control": cache,
        "Content-Security-Policy": _PAGE_POLICY,
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status.value, status.phrase, Headers(headers), body)
