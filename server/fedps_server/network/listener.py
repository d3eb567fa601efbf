"""Starts the server, and stops it on a signal."""

import asyncio
import logging
import signal
import ssl
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from websockets.asyncio.server import serve

from fedps_protocol.errors import FedpsError
from fedps_server.logs import log
from fedps_server.metrics import Metrics
from fedps_server.network.check_in import CheckIns
from fedps_server.network.coordinator import Coordinator
from fedps_server.network.limits import SPARE_CONNECTIONS, Connections
from fedps_server.network.routes import Routes
from fedps_server.network.step_runner import SMALL_MESSAGE_BYTES
from fedps_server.settings import Network, Settings
from fedps_server.storage.backup import exclusive_use
from fedps_server.storage.database import Database
from fedps_server.storage.first_model import install_model


def run_server(folder: Path, settings: Settings) -> None:
    tls = _tls_context(settings.network)
    _allow_open_files(settings.limits.connections + 2 * SPARE_CONNECTIONS)
    with closing(Database(folder, create=True)) as database, exclusive_use(folder):
        install_model(database, settings.model, time.time())
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_serve(database, settings, tls))
    log("stopped")


async def _serve(database: Database, settings: Settings, tls: ssl.SSLContext | None) -> None:
    network, limits, metrics = settings.network, settings.limits, Metrics()
    connections = Connections(settings)
    metrics.connections.set_function(connections.__len__)

    # Port scanners and health probes fail handshakes all day.
    quiet = logging.getLogger("fedps_server.websockets")
    quiet.setLevel(logging.WARNING)
    quiet.addFilter(lambda record: record.msg != "opening handshake failed")
    password = database.get("status_password", str)
    assert password
    with closing(Coordinator(database, settings, metrics)) as coordinator:
        try:
            server = await serve(
                CheckIns(coordinator).serve,
                network.host,
                network.port,
                ssl=tls,
                process_request=Routes(coordinator, password, connections).answer,
                create_connection=connections.connection_class(),
                origins=[None],
                compression=None,
                server_header=None,
                open_timeout=limits.silence_seconds,
                close_timeout=limits.silence_seconds,
                ping_interval=45,
                ping_timeout=max(120, settings.training.deadline_seconds),
                max_size=SMALL_MESSAGE_BYTES,
                max_queue=2,
                backlog=1024,
                logger=quiet,
            )
        except OSError as error:
            place = f"{network.host}:{network.port}"
            raise FedpsError(f"Cannot listen on {place}: {error}.", code="no_port") from error
        host = f"[{network.host}]" if ":" in network.host else network.host
        address = f"{'wss' if tls else 'ws'}://{host}:{server.sockets[0].getsockname()[1]}"
        await coordinator.stored(lambda database: database.put("address", address))
        running = asyncio.create_task(coordinator.run())
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, running.cancel)
        log(
            "listening",
            address=address,
            schedule=settings.training.schedule,
            model_version=coordinator.release.version,
        )
        try:
            await running
        finally:
            server.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(server.wait_closed(), 1)
            connections.abort_all()


def _tls_context(network: Network) -> ssl.SSLContext | None:
    if network.tls_certificate is None:
        if network.tls_key is not None:
            raise FedpsError("tls_key needs tls_certificate as well.", code="bad_settings")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(network.tls_certificate, network.tls_key)
    except OSError as error:
        raise FedpsError(
            f"Cannot use the certificate {network.tls_certificate} and its key: {error}.",
            code="bad_settings",
        ) from error
    return context


def _allow_open_files(wanted: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < allowed:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        if allowed < wanted:
            log("too few open files allowed", level=logging.WARNING, allowed=hard, wanted=wanted)
