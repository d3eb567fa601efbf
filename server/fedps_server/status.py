"""The server's state, as `fedps-server status` and the status page report it."""

import msgspec

from fedps_server.storage import steps, versions
from fedps_server.storage.database import Database

_RECENT = 100


class Status(msgspec.Struct):
    model_version: int
    """The released version, which clients rank with."""
    latest_version: int
    model_identity: str
    running: bool
    activity: str
    address: str | None
    clients: int
    clients_in_steps: int
    versions: list[versions.Version]
    steps: list[steps.StepRecord]


def read_status(database: Database, *, running: bool) -> Status:
    released = versions.released(database)
    return Status(
        model_version=released.version,
        latest_version=versions.latest(database).version,
        model_identity=released.identity,
        running=running,
        activity=(running and database.get("activity", str)) or "The server is not running",
        address=database.get("address", str) if running else None,
        clients=database.scalar("SELECT count(*) FROM clients WHERE revoked IS NULL"),
        clients_in_steps=database.scalar(
            "SELECT count(DISTINCT client) FROM members JOIN clients ON id = client"
            " WHERE uploaded AND revoked IS NULL"
        ),
        versions=versions.recent(database, _RECENT),
        steps=steps.recent(database, _RECENT),
    )
