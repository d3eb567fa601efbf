"""FEDPS_SERVER_KILLS and FEDPS_SOAK_STEPS make these as long as one likes."""

import asyncio
import os
import random

import psutil
import pytest

from fedps_protocol.messages import Outcome
from fedps_server.storage import versions
from tests.support.stand_ins import STAGES, at_stage, in_event_loop, one_step, stand_ins

NO_RATE_LIMIT = "[limits]\ncheck_ins_per_client_per_minute = 1000000"


@in_event_loop
async def test_a_server_killed_in_mid_step_loses_nothing_and_applies_nothing_twice(start_server):
    server = start_server("--cohort", 3, size=20_000, settings=NO_RATE_LIMIT)
    clients, rng = await stand_ins(server, 3, size=20_000, update=0.01), random.Random(0)
    version = 0
    for kill in range(int(os.environ.get("FEDPS_SERVER_KILLS", 6))):
        # Every other kill falls about the moment at which the step is stored.
        stage, delay = "reveal" if kill % 2 else STAGES[kill // 2 % 4], rng.uniform(0, 0.012)

        async def kill_soon(reply, delay=delay):
            asyncio.get_running_loop().call_later(delay, server.process.kill)
            return reply

        endings = await one_step(clients, {0: at_stage(stage, kill_soon)})
        await asyncio.sleep(0.02)
        server.kill()
        server.start()
        with server.database() as database:
            stored = versions.latest(database).version
            assert database.scalar("PRAGMA integrity_check") == "ok"
            assert database.scalar("SELECT count(*) FROM steps WHERE outcome = 'applied'") == stored
            assert database.scalar("SELECT count(*) FROM members") == 3 * stored
        acknowledged = any(isinstance(ending, Outcome) and ending.applied for ending in endings)
        assert stored - version in ({1} if acknowledged else {0, 1})
        version = stored
        assert server.values().mean() == pytest.approx(0.01 * version, abs=1e-3)
    assert all(ending.applied for ending in await one_step(clients))


@in_event_loop
async def test_a_restart_remembers_who_has_had_their_turn(start_server):
    server = start_server("--schedule", "rounds", "--cohort", 2)
    clients = await stand_ins(server, 4)
    await one_step(clients[:2])
    server.kill()
    server.start()
    assert not any(ending.applied for ending in await one_step(clients[:2]))
    assert all(ending.applied for ending in await one_step(clients[2:]))
    assert "Round 2 of 3" in (await (await clients[0].connect()).check_in()).activity


@in_event_loop
async def test_memory_and_disk_stay_flat(start_server):
    count = int(os.environ.get("FEDPS_SOAK_STEPS", 160))
    server = start_server("--cohort", 3, size=30_000, training="", settings=NO_RATE_LIMIT)
    clients, memory = await stand_ins(server, 3, size=30_000), []
    for _ in range(count):
        assert all(ending.applied for ending in await one_step(clients))
        memory.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
    print(f"MB after each tenth of the steps: {[round(m, 1) for m in memory[:: count // 10]]}")
    assert memory[-1] - memory[count // 2] < 4
    with server.database() as database:
        assert database.scalar("SELECT count(*) FROM files") <= versions.KEPT_VERSIONS + 6
