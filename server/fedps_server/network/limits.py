"""Limits on connections, and on how often one address or one client may ask."""

import asyncio
import time
from collections import Counter
from collections.abc import Hashable

from websockets.asyncio.server import ServerConnection
from websockets.protocol import Event

from fedps_server.settings import Settings

SPARE_CONNECTIONS = 256
"""Beyond the limit, this many more are let in far enough to be told that the server is full."""
SILENT_CONNECTIONS_PER_ADDRESS = 64


class MinuteLimit:
    """Counts start again each minute, so memory follows one minute's callers."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._counts: Counter[Hashable] = Counter()
        self._started = time.monotonic()

    def allows(self, caller: Hashable) -> bool:
        if (now := time.monotonic()) - self._started >= 60:
            self._counts, self._started = Counter(), now
        self._counts[caller] += 1
        return self._counts[caller] <= self._per_minute


class Connections:
    """Counts from the moment of accepting, since one that never asks takes a place too."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._open: set[ServerConnection] = set()
        self._silent: dict[ServerConnection, str] = {}
        self._silent_by_address: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._open)

    def abort_all(self) -> None:
        for connection in list(self._open):
            connection.transport.abort()

    def connection_class(self) -> type[ServerConnection]:
        connections = self

        class Counted(ServerConnection):
            def connection_made(self, transport: asyncio.BaseTransport) -> None:
                super().connection_made(transport)
                if not connections._admit(self):
                    self.transport.abort()

            def process_event(self, event: Event) -> None:
                connections._heard(self)
                super().process_event(event)

            def connection_lost(self, exc: Exception | None) -> None:
                connections._heard(self)
                connections._open.discard(self)
                super().connection_lost(exc)

        return Counted

    def _admit(self, connection: ServerConnection) -> bool:
        self._open.add(connection)
        address = str((connection.remote_address or [""])[0])
        if address not in self._settings.network.trusted_proxies:
            self._silent[connection] = address
            self._silent_by_address[address] += 1
        return (
            len(self) <= self._settings.limits.connections + SPARE_CONNECTIONS
            and self._silent_by_address[address] <= SILENT_CONNECTIONS_PER_ADDRESS
        )

    def _heard(self, connection: ServerConnection) -> None:
        if (address := self._silent.pop(connection, None)) is not None:
            self._silent_by_address[address] -= 1
            if not self._silent_by_address[address]:
                del self._silent_by_address[address]
