"""All that the host says on the network for a federation: one websocket, and file downloads."""

import asyncio
import hashlib
import http.client
import ipaddress
import ssl
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit, urlunsplit

from websockets import WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from fedps_host import __version__
from fedps_host.federation.membership import Membership
from fedps_protocol import messages
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import (
    PART_BYTES,
    PROTOCOL_VERSION,
    File,
    Hello,
    Message,
    Offer,
    Outcome,
    Refusal,
    ServerMessage,
    violation,
)

_PATIENCE_SECONDS = 30
_LARGEST_MESSAGE_BYTES = 16 * 2**20
_SCHEMES = {"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}
_Expected = TypeVar("_Expected", bound=Message)


def server_address(typed: str) -> str:
    """The address in its stored form. Anything but this computer needs TLS."""
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, _ = parts.hostname, parts.port
        usable = host and host.encode("idna") and not (parts.query or parts.username)
    except ValueError:
        usable = False
    if (
        not usable
        or not host
        or any(map(str.isspace, typed))
        or parts.scheme not in ("", *_SCHEMES)
    ):
        raise FedpsError(
            f"{typed[:200]!r} is not a server's address, such as wss://fedps.example.org.",
            code="bad_address",
        )
    scheme = _SCHEMES.get(parts.scheme, "ws" if _is_loopback(host) else "wss")
    if scheme == "ws" and not _is_loopback(host):
        raise FedpsError(
            f"{typed} is not encrypted, which is allowed only on this computer. Use wss://.",
            code="insecure_address",
        )
    return urlunsplit((scheme, parts.netloc, parts.path.rstrip("/"), "", ""))


class StepEndedError(Exception):
    """The server ended a step, or an application for one, before its last stage."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Session:
    """Blocking calls over an asyncio websocket.

    The library's threaded client reads and writes one TLS socket from two threads, which now and
    then loses a message.
    """

    def __init__(
        self, membership: Membership, socket: ClientConnection, runner: asyncio.Runner
    ) -> None:
        self._membership, self._socket, self._runner = membership, socket, runner

    def check_in(self, invitation: str | None = None) -> Offer:
        hello = Hello(PROTOCOL_VERSION, __version__, self._membership.credential, invitation)
        return self.ask(hello, Offer)

    def ask(self, message: Message, expected: type[_Expected], *, wait: float = 0) -> _Expected:
        """Send `message`, and allow the server `wait` seconds more than usual to answer."""
        answer = self._runner.run(self._exchange(message, wait + _PATIENCE_SECONDS))
        if isinstance(answer, expected):
            return answer
        if isinstance(answer, Refusal):
            raise FedpsError(printable(answer.message), code=answer.code)
        if isinstance(answer, Outcome) and expected is not Offer:
            raise StepEndedError(answer)
        raise violation(f"the server sent {type(answer).__name__} out of turn")

    async def _exchange(self, message: Message, seconds: float) -> ServerMessage:
        async with asyncio.timeout(seconds):
            await self._socket.send(messages.encode(message))
            return messages.decode_from_server(await self._socket.recv())


@contextmanager
def open_session(membership: Membership) -> Iterator[Session]:
    server = server_address(membership.server)

    async def open_socket() -> ClientConnection:
        return await connect(
            f"{server}/sync",
            ssl=_tls(membership),
            proxy=None if _is_local(server) else True,
            compression=None,
            user_agent_header=None,
            open_timeout=_PATIENCE_SECONDS,
            close_timeout=2,
            ping_interval=None,
            max_size=_LARGEST_MESSAGE_BYTES,
        )

    with _network_errors(server), asyncio.Runner() as runner:
        socket = runner.run(open_socket())
        try:
            yield Session(membership, socket, runner)
        finally:
            runner.run(socket.close())


def download(membership: Membership, file: File) -> bytes:
    server = server_address(membership.server)
    # An opener built by hand follows no redirect.
    opener = urllib.request.OpenerDirector()
    opener.addheaders = []
    opener.add_handler(urllib.request.ProxyHandler({} if _is_local(server) else None))
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler(context=_tls(membership)))
    base, data = f"http{server.removeprefix('ws')}/files/{file.sha256}", bytearray()
    with _network_errors(server):
        for part in range(-(-file.size // PART_BYTES)):
            with opener.open(f"{base}/{part}", timeout=_PATIENCE_SECONDS) as response:
                if response.status != 200:
                    raise http.client.HTTPException(f"a download gave HTTP {response.status}")
                data += response.read(PART_BYTES)
    if hashlib.sha256(data).hexdigest() != file.sha256:
        raise FedpsError("A file from the server does not match its hash.", code="bad_download")
    return bytes(data)


def printable(text: str) -> str:
    """A server's words, without anything that a terminal would obey."""
    return "".join(filter(str.isprintable, text))


@contextmanager
def _network_errors(server: str) -> Iterator[None]:
    try:
        yield
    except (OSError, WebSocketException, http.client.HTTPException) as error:
        cause = printable(str(error)) or type(error).__name__
        raise FedpsError(f"Cannot reach {server}: {cause}.", code="unreachable") from error


def _tls(membership: Membership) -> ssl.SSLContext | None:
    if not membership.server.startswith("wss:"):
        return None
    try:
        return ssl.create_default_context(cadata=membership.authority)
    except (ssl.SSLError, ValueError, TypeError) as error:
        raise FedpsError(f"The certificate to trust is not in PEM form: {error}.") from error


def _is_local(server: str) -> bool:
    return _is_loopback(urlsplit(server).hostname or "")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
