"""Runs one step over its members' connections. It shares nothing with any other step."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection

from fedps_protocol import messages
from fedps_protocol.contribution import read_totals, step_grid
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import Message, Outcome, Plan, Refusal, Step, Upload
from fedps_protocol.secure_sum.collector import Collector
from fedps_protocol.weights import Layout, decode_weights
from fedps_server.settings import Training
from fedps_server.storage.steps import StepResult
from fedps_server.training.aggregation import apply_totals

SMALL_MESSAGE_BYTES = 4096
_BYTES_PER_PEER = 100
_Result = TypeVar("_Result")


class Seat:
    """A client that has applied, from the waiting room to the end of its step."""

    __slots__ = ("client", "connection", "ended", "first_reply", "picked")

    def __init__(self, client: int, connection: ServerConnection) -> None:
        self.client, self.connection, self.picked = client, connection, False
        # Listening from the start shows at once when a waiting client goes away.
        self.first_reply = asyncio.create_task(connection.recv())
        self.ended: asyncio.Future[Outcome | Refusal] = asyncio.get_running_loop().create_future()

    def end(self, message: Outcome | Refusal) -> None:
        if not self.ended.done():
            self.ended.set_result(message)


class StepRunner:
    def __init__(
        self, step: Step, layout: Layout, seats: Sequence[Seat], worker: ThreadPoolExecutor
    ) -> None:
        self._step, self._layout, self._seats, self._worker = step, layout, seats, worker
        self._grid = step_grid(step, layout)
        self._collector = Collector(step, self._grid)
        self._result = StepResult(step, [seat.client for seat in seats])

    async def run(self, weights: bytes, training: Training) -> StepResult:
        step, collector, result = self._step, self._collector, self._result
        largest = SMALL_MESSAGE_BYTES + max(self._grid.packed_bytes, _BYTES_PER_PEER * step.cohort)
        for seat in self._seats:
            seat.connection.protocol.max_message_size = largest
        try:
            await self._stage({p: Plan(step, p, weights) for p in range(step.cohort)})
            await self._stage(await self._work(collector.close_keys))
            await self._stage(await self._work(collector.close_shares))
            await self._stage(await self._work(collector.close_uploads))
            await self._work(lambda: self._conclude(weights, training))
        except FedpsError as error:
            result.outcome = "rejected" if error.code == "implausible_sum" else "abandoned"
            result.detail = str(error)
        result.uploaders = {result.members[position] for position in collector.uploaders}
        return result

    def _conclude(self, weights: bytes, training: Training) -> None:
        step, layout, result = self._step, self._layout, self._result
        total, members = self._collector.unmask(), len(self._collector.uploaders)
        result.totals = read_totals(total, members, step, self._grid)
        values = decode_weights(weights, identity=step.identity, layout=layout).values
        result.values = apply_totals(values, result.totals, step, layout, training)
        result.outcome = "applied"

    async def _stage(self, prompts: Mapping[int, Message]) -> None:
        async with asyncio.TaskGroup() as exchanges:
            deadline = asyncio.get_running_loop().time() + self._step.deadline_seconds
            for position, prompt in prompts.items():
                if not self._seats[position].ended.done():
                    exchanges.create_task(self._exchange(position, prompt, deadline))

    async def _exchange(self, position: int, prompt: Message, deadline: float) -> None:
        seat = self._seats[position]
        try:
            async with asyncio.timeout_at(deadline):
                await seat.connection.send(messages.encode(prompt))
                arrival = seat.first_reply if isinstance(prompt, Plan) else seat.connection.recv()
                reply = messages.decode_from_client(await arrival)
            if isinstance(reply, Upload):
                seat.connection.protocol.max_message_size = (
                    SMALL_MESSAGE_BYTES + _BYTES_PER_PEER * self._step.cohort
                )
                await self._work(lambda: self._collector.receive(position, reply))
            else:
                self._collector.receive(position, reply)
            return
        except TimeoutError:
            seat.end(Refusal("late", "This client missed the step's deadline and was left out."))
        except ConnectionClosed:
            seat.end(Refusal("disconnected", "The connection was lost during a step."))
        except FedpsError as error:
            seat.end(Refusal(error.code, str(error)))
        self._result.dropped.add(seat.client)

    async def _work(self, job: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._worker, job)
