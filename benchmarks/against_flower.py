"""Server CPU, upload size and peak memory beside Flower's, with clients that do no training.

python -m venv /tmp/flower && /tmp/flower/bin/pip install flwr==1.42.0
python -m benchmarks.against_flower /tmp/flower/bin/python
"""

import asyncio
import json
import socket
import sys
import tempfile
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

import psutil

from benchmarks.server_process import cpu_seconds, ending, peak_megabytes
from fedps_protocol import messages
from tests.support.server import ServerProcess, eventually, write_blank_model
from tests.support.stand_ins import stand_ins

WEIGHTS = 250_000
STEPS = 6
"""The first warms up, and is left out of the CPU time."""


def flower(python, mode, clients, neighbours):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def start(role, **options):
        arguments = map(str, (mode, role, port, clients, WEIGHTS, STEPS, neighbours))
        script = Path(__file__).with_name("flower_peer.py")
        return ending(Popen([python, script, *arguments], stderr=DEVNULL, **options))

    with start("server", stdin=PIPE, stdout=PIPE) as server:
        eventually(psutil.Process(server.pid).net_connections)
        with start("clients"):
            report = json.loads(server.stdout.readline())
            first, *_, last = report["cpu_after_steps"]
            return (last - first) / (STEPS - 1), report["upload"], peak_megabytes(server)


async def fedps(clients, neighbours, *, noise):
    settings = f"[training]\nneighbours = {neighbours}\nepsilon = {8 if noise else 'inf'}"
    sent, readings = [], []

    async def count(_, reply):
        sent.append(len(messages.encode(reply)))
        return reply

    with tempfile.TemporaryDirectory() as scratch:
        options = "--model", write_blank_model(Path(scratch, "model"), WEIGHTS), "--cohort", clients
        with ServerProcess(Path(scratch, "server"), *options, settings=settings) as server:
            members = await stand_ins(server, clients, size=WEIGHTS, update=0.001)
            for member in members:
                await member.connect()
            for _ in range(STEPS):
                endings = await asyncio.gather(*(m.take_part(interfere=count) for m in members))
                assert all(outcome.applied for outcome in endings)
                readings.append(cpu_seconds(server.process))
            cpu = (readings[-1] - readings[0]) / (STEPS - 1)
            return cpu, sum(sent) / STEPS / clients, peak_megabytes(server.process)


def main(python):
    print("| Clients | Neighbours | Server | CPU a step | Upload a client | Peak memory |")
    print("|---|---|---|---|---|---|")
    for mode, clients, neighbours in [("secagg", 30, 8), ("secagg", 30, 28), ("fedavg", 50, 100)]:
        baseline = flower(python, mode, clients, neighbours)
        rows = {
            f"Flower {'SecAgg+' if mode == 'secagg' else 'FedAvg'}": baseline,
            "fedps": asyncio.run(fedps(clients, neighbours, noise=True)),
            "fedps without noise": asyncio.run(fedps(clients, neighbours, noise=False)),
        }
        for name, figures in rows.items():
            texts = [f"{figures[0]:.3f} s", f"{figures[1] / 1e6:.2f} MB", f"{figures[2]:.0f} MB"]
            if figures is not baseline:
                shares = (mine / theirs for mine, theirs in zip(figures, baseline, strict=True))
                texts = [f"{text} ({share:.0%})" for text, share in zip(texts, shares, strict=True)]
            linked = "none" if name.endswith("FedAvg") else min(neighbours, clients - 1)
            print(f"| {clients} | {linked} | {name} | {' | '.join(texts)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
