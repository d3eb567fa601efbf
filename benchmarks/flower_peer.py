"""Flower's side of `benchmarks.against_flower`. It runs in an environment that has Flower.

    flower_peer.py (fedavg|secagg) (server|clients) PORT CLIENTS WEIGHTS STEPS NEIGHBOURS

SecAgg+ is Flower's own workflow and client mod, carried as its protobuf messages over plain TCP.
That leaves out the SuperLink which a deployment needs, and so favours Flower.
"""

import json
import os
import socket
import sys
import threading
import time
from multiprocessing.connection import Connection

os.environ.update(
    FLWR_TELEMETRY_ENABLED="0",
    FLWR_DISABLE_UPDATE_CHECK="1",
    FLWR_DISABLE_RUNTIME_DEPENDENCY_INSTALLATION="1",
    FLWR_LOG_LEVEL="ERROR",
)

import numpy as np
from flwr.app import ConfigRecord, Context, RecordDict
from flwr.client import ClientApp, NumPyClient
from flwr.client.mod import secaggplus_mod
from flwr.common import ndarrays_to_parameters
from flwr.common.serde import message_from_proto, message_to_proto
from flwr.compat.client.app import start_client
from flwr.compat.server.app import start_server
from flwr.proto.message_pb2 import Message as MessageProto
from flwr.server import LegacyContext, ServerConfig
from flwr.server.compat.grid_client_proxy import GridClientProxy
from flwr.server.strategy import FedAvg
from flwr.server.workflow import SecAggPlusWorkflow, default_workflows
from flwr.server.workflow.constant import MAIN_CONFIGS_RECORD, Key
from flwr.supercore.task_identity import TaskIdentity

MODE, ROLE = sys.argv[1:3]
PORT, CLIENTS, WEIGHTS, STEPS, NEIGHBOURS = map(int, sys.argv[3:])
TaskIdentity.run_id = TaskIdentity.task_id = TaskIdentity.node_id = 1


class IdleClient(NumPyClient):
    def fit(self, parameters, config):
        return [parameters[0] + np.float32(0.001)], 1000, {}


class TimedFedAvg(FedAvg):
    def __init__(self):
        start = ndarrays_to_parameters([np.zeros(WEIGHTS, np.float32)])
        super().__init__(
            fraction_evaluate=0,
            min_fit_clients=CLIENTS,
            min_available_clients=CLIENTS,
            initial_parameters=start,
        )
        self.cpu_after_steps = []

    def aggregate_fit(self, server_round, results, failures):
        assert len(results) == CLIENTS
        aggregated = super().aggregate_fit(server_round, results, failures)
        self.cpu_after_steps.append(time.process_time())
        return aggregated


class TcpGrid:
    def __init__(self, link):
        self.link, self.received = link, 0

    def send_and_receive(self, messages, *, timeout=None):
        replies = []
        for message in messages:
            self.link.send_bytes(message_to_proto(message).SerializeToString())
            data = self.link.recv_bytes()
            self.received += len(data)
            replies.append(message_from_proto(MessageProto.FromString(data)))
        return replies


def new_context(node):
    return Context(run_id=1, node_id=node, node_config={}, state=RecordDict(), run_config={})


def secagg_server(strategy):
    with socket.create_server(("127.0.0.1", PORT)) as listener:
        grid = TcpGrid(Connection(listener.accept()[0].detach()))
    context = LegacyContext(new_context(1), strategy=strategy)
    for node in range(2, 2 + CLIENTS):
        context.client_manager.register(GridClientProxy(node, grid, 1))
    default_workflows.default_init_params_workflow(grid, context)
    workflow = SecAggPlusWorkflow(NEIGHBOURS + 1, NEIGHBOURS // 2 + 1)
    for step in range(1, STEPS + 1):
        context.state.config_records[MAIN_CONFIGS_RECORD] = ConfigRecord({Key.CURRENT_ROUND: step})
        workflow(grid, context)
    return grid.received / STEPS / CLIENTS


def secagg_clients():
    app = ClientApp(client_fn=lambda context: IdleClient().to_client(), mods=[secaggplus_mod])
    link, contexts = Connection(socket.create_connection(("127.0.0.1", PORT)).detach()), {}
    for _ in range(4 * STEPS * CLIENTS):
        message = message_from_proto(MessageProto.FromString(link.recv_bytes()))
        node = message.metadata.dst_node_id
        reply = app(message, contexts.setdefault(node, new_context(node)))
        link.send_bytes(message_to_proto(reply).SerializeToString())


def fedavg_server(strategy):
    config = ServerConfig(num_rounds=STEPS)
    start_server(server_address=f"127.0.0.1:{PORT}", config=config, strategy=strategy)
    return 4 * WEIGHTS


def fedavg_clients():
    options = {"server_address": f"127.0.0.1:{PORT}", "client": IdleClient().to_client()}
    for _ in range(CLIENTS):
        threading.Thread(target=start_client, kwargs=options).start()


if ROLE == "clients":
    secagg_clients() if MODE == "secagg" else fedavg_clients()
else:
    timed = TimedFedAvg()
    upload = secagg_server(timed) if MODE == "secagg" else fedavg_server(timed)
    print(json.dumps({"cpu_after_steps": timed.cpu_after_steps, "upload": upload}), flush=True)
    sys.stdin.read()
