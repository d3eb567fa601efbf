"""One server with 50,000 clients checking in, 10,000 of them connected, while steps go on.

    python -m benchmarks.server_scale

The server has its default settings, and a model as large as the starter. The hard limit on open
files must be above 11,000.
"""

import asyncio
import resource
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.server_process import cpu_seconds, peak_megabytes
from fedps_protocol.manifest import MANIFEST_FILE, decode_manifest
from fedps_protocol.messages import Offer
from fedps_server.storage.first_model import starter_folder
from tests.support.server import ServerProcess, write_blank_model
from tests.support.stand_ins import StandIn

ENROLLED, CONNECTED, AT_ONCE = 50_000, 10_000, 20
STEPS = 6


async def check_in_all(clients):
    """The seconds that each check-in took, from connecting to closing."""
    queue, seconds = iter(clients), []

    async def work():
        for client in queue:
            began = time.monotonic()
            assert isinstance(await (await client.connect()).check_in(), Offer)
            await client.close()
            client.socket = None
            seconds.append(time.monotonic() - began)

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))
    return seconds


def check_in_elsewhere(clients):
    return asyncio.run(check_in_all(clients))


async def stay_ready(client, may_connect, all_connected):
    async def hold_first_step(_, reply):
        # The members' cryptography would leave this process no time to connect the rest.
        await all_connected.wait()
        return reply

    async with may_connect:
        await client.connect()
    while True:
        await client.take_part(wait=3600.0, interfere=hold_first_step)


async def measure(server, size):
    invitation = server.invite(ENROLLED)
    clients = [StandIn(server.url, invitation, size=size) for _ in range(ENROLLED)]
    await check_in_all(clients)
    cpu = cpu_seconds(server.process)
    await check_in_all(clients[:5000])
    each = (cpu_seconds(server.process) - cpu) / 5000
    print(f"Enrolled {ENROLLED:,}; server CPU for a check-in: {1000 * each:.2f} ms", flush=True)

    gates = asyncio.Semaphore(AT_ONCE), asyncio.Event()
    waiting = [asyncio.create_task(stay_ready(c, *gates)) for c in clients[:CONNECTED]]

    def applied():
        return len(server.events("step applied"))

    while await asyncio.to_thread(server.metric, "fedps_connections") < CONNECTED:
        await asyncio.sleep(1)
    gates[1].set()
    first, cpu, began = applied(), cpu_seconds(server.process), time.monotonic()
    with get_context("spawn").Pool(1) as pool:
        others = pool.apply_async(check_in_elsewhere, [clients[CONNECTED:]])
        while not others.ready() or applied() < first + STEPS:
            assert not any(task.done() for task in waiting)
            await asyncio.sleep(1)
        median, slow = 1000 * np.percentile(others.get(), [50, 99])
    steps, length = server.events("step applied")[first:], time.monotonic() - began
    connected = await asyncio.to_thread(server.metric, "fedps_connections") - 1
    print(f"In {length:.0f} s with {connected:,.0f} connected:")
    print(f"  {ENROLLED - CONNECTED:,} check-ins, {AT_ONCE} at a time: ", end="")
    print(f"median {median:.0f} ms, 99th percentile {slow:.0f} ms")
    print(f"  {len(steps)} steps of {steps[-1]['cohort']} applied, ", end="")
    print(f"{len(server.events('step abandoned'))} abandoned")
    print(f"  server CPU {cpu_seconds(server.process) - cpu:.1f} s")
    print(f"Peak server memory: {peak_megabytes(server.process):.0f} MB", flush=True)
    for task in waiting:
        task.cancel()


def main():
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    layout = decode_manifest((starter_folder() / MANIFEST_FILE).read_bytes()).layout
    size = sum(tensor.size for tensor in layout)
    with tempfile.TemporaryDirectory() as scratch:
        model = write_blank_model(Path(scratch, "model"), size)
        with ServerProcess(Path(scratch, "server"), "--model", model) as server:
            asyncio.run(measure(server, size))


if __name__ == "__main__":
    main()
