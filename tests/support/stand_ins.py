"""Clients that speak the real protocol but do no training, so that one process can hold many."""

import asyncio
import functools
import os

import numpy as np
from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from fedps_protocol import messages
from fedps_protocol.contribution import Contribution, privatize, step_grid
from fedps_protocol.messages import PROTOCOL_VERSION, Apply, Hello, Offer, Outcome, Plan, Refusal
from fedps_protocol.secure_sum.member import Member
from fedps_protocol.weights import Tensor

STAGES = ("keys", "shares", "upload", "reveal")


class StandIn:
    """A member of a server whose model is from `write_blank_model(size=size)`."""

    def __init__(self, url, invitation=None, *, size=8, update=0.01, examples=1000):
        self.url, self.invitation, self.credential = url, invitation, os.urandom(32)
        self.layout = [Tensor("all", (size,), "mix")]
        self.update, self.examples = update, examples
        self.socket = None

    async def connect(self, **options):
        await self.close()
        self.socket = await connect(
            f"{self.url}/sync",
            proxy=None,
            compression=None,
            max_size=None,
            ping_interval=None,
            open_timeout=120,
            **options,
        )
        return self

    async def close(self):
        if self.socket:
            await self.socket.close()

    async def ask(self, message):
        data = message if isinstance(message, bytes | str) else messages.encode(message)
        await self.socket.send(data)
        return await self.receive()

    async def receive(self):
        return messages.decode_from_server(await self.socket.recv())

    async def check_in(self):
        return await self.ask(Hello(PROTOCOL_VERSION, "0.1.0", self.credential, self.invitation))

    async def apply(self, wait=120.0):
        offer = await self.check_in()
        assert isinstance(offer, Offer), offer
        return await self.ask(Apply(offer.release.identity, wait))

    async def take_part(self, *, wait=120.0, interfere=None):
        """Returns the server's last word. `await interfere(stage, reply)` gives what to send."""
        if not isinstance(plan := await self.apply(wait), Plan):
            return plan
        grid = step_grid(plan.step, self.layout)
        member = Member(plan.step, plan.position, grid)
        update = np.full(grid.length - 2, self.update, np.float32)
        noised = privatize(Contribution(update, self.examples, 1), plan.step, grid, os.urandom)
        answers = (
            lambda _: member.keys(),
            member.share,
            lambda delivery: member.upload(delivery, noised),
            member.reveal,
        )
        prompt = plan
        for stage, answer in zip(STAGES, answers, strict=True):
            reply = answer(prompt)
            if interfere and (reply := await interfere(stage, reply)) is None:
                return None
            if isinstance(prompt := await self.ask(reply), Outcome | Refusal):
                break
        return prompt


def in_event_loop(test):
    """Lets pytest run a coroutine as a test."""
    return functools.wraps(test)(lambda *args, **fixtures: asyncio.run(test(*args, **fixtures)))


async def stand_ins(server, count, **options):
    """`count` enrolled clients, not connected."""
    invitation = server.invite(count)
    clients = [StandIn(server.url, invitation, **options) for _ in range(count)]
    for client in clients:
        await client.connect()
        client.id = (await client.check_in()).client
        await client.close()
    return clients


async def one_step(clients, interference=None):
    """Each client's ending. `interference` maps a client's index to its `interfere`."""

    async def run(index, client):
        await client.connect()
        try:
            return await client.take_part(interfere=(interference or {}).get(index))
        except ConnectionClosed:
            return None
        finally:
            await client.close()

    return await asyncio.gather(*(run(*pair) for pair in enumerate(clients)))


def at_stage(wanted, action):
    """Interference that replaces one stage's reply by `await action(reply)`; None hangs up."""

    async def interfere(stage, reply):
        return await action(reply) if stage == wanted else reply

    return interfere


async def hang_up(_):
    return None
