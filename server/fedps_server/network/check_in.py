"""One client's connection: hello, offer, and perhaps an application for a step."""

import asyncio
import logging
import random
from contextlib import suppress
from importlib.metadata import version

from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection

from fedps_protocol import messages
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import (
    PROTOCOL_VERSION,
    Apply,
    ClientMessage,
    Decline,
    Hello,
    Leave,
    Message,
    Offer,
    Outcome,
    Refusal,
    violation,
)
from fedps_server.logs import log
from fedps_server.network.coordinator import Coordinator
from fedps_server.network.limits import MinuteLimit
from fedps_server.network.step_runner import SMALL_MESSAGE_BYTES, Seat

SOFTWARE = version("fedps")
_SHORTEST_CHECK_IN_SECONDS = 30 * 60
_CHECK_INS_PER_SECOND = 20


class CheckIns:
    def __init__(self, coordinator: Coordinator) -> None:
        self._coordinator = coordinator
        self._limits = coordinator.settings.limits
        self._rate = MinuteLimit(self._limits.check_ins_per_client_per_minute)

    async def serve(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            try:
                while True:
                    await self._check_in(connection)
            except FedpsError as error:
                self._coordinator.metrics.refusals.labels(error.code).inc()
                log("refused", level=logging.WARNING, code=error.code, reason=str(error))
                await self._send(connection, Refusal(error.code, str(error)[:500]))

    async def _check_in(self, connection: ServerConnection) -> None:
        coordinator = self._coordinator
        if not isinstance(hello := await self._receive(connection), Hello):
            raise FedpsError("A check-in must begin with Hello.", code="unauthenticated")
        _require_same_protocol(hello)
        client = await coordinator.authenticate(hello)
        if not self._rate.allows(client):
            raise FedpsError("This client checks in too often; wait a minute.", code="too_often")
        coordinator.metrics.check_ins.inc()
        await self._send(connection, self._offer(client))
        match await self._receive(connection):
            case Apply() as application:
                outcome = await self._apply(connection, client, application)
            case Decline(reason):
                coordinator.schedule.decline(client)
                if reason == "model_mismatch":
                    _log_mismatch(client, hello)
                outcome = Outcome(False, coordinator.activity)
            case Leave():
                await coordinator.leave(client)
                outcome = Outcome(False, "The membership has ended")
            case other:
                raise violation(f"{type(other).__name__} came out of turn")
        await self._send(connection, outcome)

    def _offer(self, client: int) -> Offer:
        coordinator = self._coordinator
        if (minutes := coordinator.settings.network.check_in_minutes) is not None:
            interval = 60 * minutes
        else:
            spread = len(coordinator.schedule.population) / _CHECK_INS_PER_SECOND
            interval = max(_SHORTEST_CHECK_IN_SECONDS, spread)
        terms, jittered = coordinator.schedule.terms(client), interval * random.uniform(0.5, 1.5)
        return Offer(SOFTWARE, client, coordinator.release, terms, coordinator.activity, jittered)

    async def _apply(self, connection: ServerConnection, client: int, request: Apply) -> Outcome:
        coordinator = self._coordinator
        if request.identity != coordinator.release.identity:
            raise FedpsError("The server trains another model; sync again.", code="model_mismatch")
        seat = Seat(client, connection)
        try:
            coordinator.seat(seat)
            either: list[asyncio.Future[object]] = [seat.first_reply, seat.ended]  # type: ignore[list-item]
            await asyncio.wait(either, timeout=request.wait_seconds, return_when="FIRST_COMPLETED")
            if not seat.picked and not seat.ended.done():
                if not seat.first_reply.done():
                    return Outcome(False, coordinator.activity)
                seat.first_reply.result()
                raise violation("a message came while the client was waiting")
            ending = await seat.ended
        finally:
            coordinator.unseat(seat)
            connection.protocol.max_message_size = SMALL_MESSAGE_BYTES
            seat.first_reply.cancel()
            await asyncio.gather(seat.first_reply, return_exceptions=True)
        if isinstance(ending, Refusal):
            raise FedpsError(ending.message, code=ending.code)
        return ending

    async def _receive(self, connection: ServerConnection) -> ClientMessage:
        try:
            async with asyncio.timeout(self._limits.silence_seconds):
                return messages.decode_from_client(await connection.recv())
        except TimeoutError:
            raise FedpsError("The client was silent for too long.", code="slow") from None

    async def _send(self, connection: ServerConnection, message: Message) -> None:
        try:
            async with asyncio.timeout(self._limits.silence_seconds):
                await connection.send(messages.encode(message))
        except TimeoutError:
            connection.transport.abort()


def _require_same_protocol(hello: Hello) -> None:
    if hello.protocol != PROTOCOL_VERSION:
        who = "The client" if hello.protocol < PROTOCOL_VERSION else "The server's operator"
        raise FedpsError(
            f"The client speaks sync protocol {hello.protocol} and the server {PROTOCOL_VERSION}. "
            f"{who} must upgrade fedps.",
            code="protocol_mismatch",
        )


def _log_mismatch(client: int, hello: Hello) -> None:
    advice = messages.upgrade_advice(client=hello.software, server=SOFTWARE)
    log("a client cannot run the model", level=logging.WARNING, client=client, advice=advice)
