"""Damaged messages and weights give a `FedpsError`, and never anything else."""

import math
import os
import random
from contextlib import suppress

import numpy as np
import pytest
from msgspec.structs import replace

from fedps_protocol import messages
from fedps_protocol.contribution import step_grid
from fedps_protocol.errors import FedpsError
from fedps_protocol.secure_sum.collector import Collector
from fedps_protocol.secure_sum.member import Member
from fedps_protocol.weights import Weights, decode_weights, encode_weights
from tests.support.steps import LAYOUT, SIZE, make_step

CASES = int(os.environ.get("FEDPS_FUZZ_CASES", 4000))
FILE = messages.File("0" * 64, 9)
RELEASE = messages.Release("0" * 64, {"model.json": FILE}, 3, FILE, [(1, 2)])
SAMPLES = [
    messages.Hello(1, "0.1.0", bytes(32), "code"),
    messages.Offer("0.1.0", 1, RELEASE, messages.Terms("new", 5, 1.2, 1, False), "ready", 60.0),
    messages.Apply("0" * 64, 1.0),
    messages.Plan(make_step(noise_multiplier=1.2), 0, b"weights"),
    messages.Roster({1: messages.Keys(bytes(16), bytes(32), bytes(32))}),
    messages.Shares(bytes(16), {1: bytes(80)}),
    messages.Upload(bytes(16), bytes(20)),
    messages.Survivors(frozenset({1, 2})),
    messages.Reveal(bytes(16), {1: bytes(32)}),
]
# Headers that claim huge arrays, maps, bytes and text, and deep nesting.
SPLICES = [bytes([tag]) + b"\xff" * 4 for tag in (0xDD, 0xDF, 0xC6, 0xDB)] + [b"\x91" * 3000]


def damage(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        patch = rng.choice([rng.randbytes(1), rng.randbytes(1), b"", rng.choice(SPLICES)])
        data[at : at + rng.choice([0, 1, 1, 1, 8])] = patch
    return bytes(data)


@pytest.mark.usefixtures("memory_cap")
@pytest.mark.parametrize("decode", [messages.decode_from_client, messages.decode_from_server])
def test_damaged_messages(decode):
    rng = random.Random(0)
    for _ in range(CASES):
        with suppress(FedpsError):
            message = decode(damage(messages.encode(rng.choice(SAMPLES)), rng))
            if isinstance(message, messages.Plan):
                assert step_grid(message.step, LAYOUT).scale > 0


@pytest.mark.usefixtures("memory_cap")
def test_damaged_weights_are_refused_or_unchanged():
    rng, values = random.Random(0), np.arange(SIZE, dtype=np.float32)
    data = encode_weights(Weights("model", 1, values))
    for _ in range(CASES):
        with suppress(FedpsError):
            decoded = decode_weights(damage(data, rng), identity="model", layout=LAYOUT)
            assert np.array_equal(decoded.values, values)


def test_a_step_with_damage_in_transit():
    rng, step = random.Random(0), make_step(cohort=4)
    grid = step_grid(step, LAYOUT)

    def carry(message, decode):
        data = messages.encode(message)
        arrived = decode(damage(data, rng) if rng.random() < 0.06 else data)
        return arrived if type(arrived) is type(message) else message

    def exchange(prompts, answer):
        for position, prompt in prompts.items():
            with suppress(FedpsError):
                reply = answer(
                    members[position], prompt and carry(prompt, messages.decode_from_server)
                )
                collector.receive(position, carry(reply, messages.decode_from_client))

    finished = 0
    for _ in range(CASES // 20):
        collector, members = Collector(step, grid), [Member(step, p, grid) for p in range(4)]
        with suppress(FedpsError):
            exchange(dict.fromkeys(range(4)), lambda member, _: member.keys())
            exchange(collector.close_keys(), Member.share)
            exchange(collector.close_shares(), lambda member, d: member.upload(d, grid.zeros()))
            exchange(collector.close_uploads(), Member.reveal)
            finished += len(collector.unmask()) == grid.length
    assert finished


@pytest.mark.parametrize(
    "change",
    [
        {"noise_multiplier": math.nan},
        {"learning_rate": math.inf},
        {"clip": 0.0},
        {"epochs": 10**6},
        {"neighbours": 2},
        {"cohort": 10**6},
        {"identity": "../" + "0" * 61},
    ],
)
def test_a_client_refuses_a_step_outside_its_bounds(change):
    plan = messages.Plan(replace(make_step(), **change), 0, b"")
    with pytest.raises(FedpsError, match="malformed"):
        messages.decode_from_server(messages.encode(plan))
