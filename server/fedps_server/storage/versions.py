"""Models and their numbered weights: the latest, the released, and the rolled back."""

import hashlib
from collections.abc import Mapping

import msgspec

from fedps_protocol.errors import FedpsError
from fedps_protocol.manifest import MANIFEST_FILE, decode_manifest
from fedps_protocol.messages import PART_BYTES, File, Release
from fedps_protocol.weights import Floats, Layout, Weights, encode_weights
from fedps_server.storage.database import Database

KEPT_VERSIONS = 50
"""Weights are kept for this many versions, as many releases, and every start."""


class Version(msgspec.Struct):
    version: int
    identity: str
    sha256: str
    created: float
    is_start: bool
    released: float | None
    withdrawn: bool


def add_model(database: Database, identity: str, files: Mapping[str, bytes]) -> None:
    described = {name: _add_file(database, data) for name, data in files.items()}
    database.execute("REPLACE INTO models VALUES (?, ?)", identity, msgspec.json.encode(described))


def add_version(
    database: Database, identity: str, values: Floats, now: float, *, is_start: bool = False
) -> int:
    version: int = database.scalar("SELECT coalesce(max(version) + 1, 0) FROM versions")
    file = _add_file(database, encode_weights(Weights(identity, version, values)))
    statement = "INSERT INTO versions VALUES (?, ?, ?, ?, ?, NULL, 0)"
    database.execute(statement, version, identity, file.sha256, now, is_start)
    database.execute(
        """
        DELETE FROM files WHERE sha256 IN (
            SELECT sha256 FROM versions WHERE NOT is_start AND version <= ?1 - ?2
            EXCEPT SELECT * FROM (
                SELECT sha256 FROM versions WHERE released IS NOT NULL AND NOT withdrawn
                ORDER BY version DESC LIMIT ?2))
        """,
        version,
        KEPT_VERSIONS,
    )
    return version


def latest(database: Database) -> Version:
    return _newest(database, "TRUE")


def start(database: Database) -> Version:
    return _newest(database, "is_start")


def released(database: Database) -> Version:
    return _newest(database, "released IS NOT NULL")


def recent(database: Database, limit: int) -> list[Version]:
    return database.records(Version, "SELECT * FROM versions ORDER BY version DESC LIMIT ?", limit)


def release(database: Database, version: int, now: float) -> None:
    statement = "UPDATE versions SET released = coalesce(released, ?) WHERE version = ?"
    database.execute(statement, now, version)


def release_if_due(database: Database, interval: float, now: float) -> int | None:
    """Release the latest trained weights, if the last such release is `interval` old."""
    if (newest := latest(database)).released is not None or newest.is_start:
        return None
    last = released(database)
    if not last.is_start and 0 <= now - (last.released or 0) < interval:
        return None
    release(database, newest.version, now)
    return newest.version


def roll_back(database: Database, target: int | None, now: float) -> int:
    """Withdraw every version after `target`, by default the release before the current one."""
    with database.transaction():
        if target is None:
            target = database.scalar(
                "SELECT max(version) FROM versions"
                " WHERE released IS NOT NULL AND NOT withdrawn AND version < ?",
                released(database).version,
            )
            if target is None:
                raise FedpsError("There is no earlier release to roll back to.")
        statement = "SELECT 1 FROM versions JOIN files USING (sha256) WHERE version = ?"
        if not database.scalar(statement + " AND NOT withdrawn", target):
            raise FedpsError(f"Version {target} does not exist, was withdrawn or is too old.")
        if target < (last := latest(database).version):
            database.put("withdrawn", [*_withdrawn(database), (target + 1, last)])
        database.execute("UPDATE versions SET withdrawn = 1 WHERE version > ?", target)
        release(database, target, now)
    return target


def current_release(database: Database) -> Release:
    version = released(database)
    size = database.scalar("SELECT length(data) FROM files WHERE sha256 = ?", version.sha256)
    files, weights = _model_files(database, version.identity), File(version.sha256, size)
    return Release(version.identity, files, version.version, weights, _withdrawn(database))


def layout(database: Database, identity: str) -> Layout:
    manifest = _model_files(database, identity)[MANIFEST_FILE]
    return decode_manifest(read_file(database, manifest.sha256)).layout


def read_file(database: Database, sha256: str) -> bytes:
    return bytes(database.scalar("SELECT data FROM files WHERE sha256 = ?", sha256))


def read_part(database: Database, sha256: str, part: int) -> bytes | None:
    statement = "SELECT rowid FROM files WHERE sha256 = ? AND length(data) > ?"
    if (row := database.scalar(statement, sha256, part * PART_BYTES)) is None:
        return None
    with database.connection.blobopen("files", "data", row, readonly=True) as blob:
        blob.seek(part * PART_BYTES)
        return blob.read(PART_BYTES)


def _newest(database: Database, condition: str) -> Version:
    statement = f"SELECT * FROM versions WHERE NOT withdrawn AND {condition}"
    if found := database.records(Version, f"{statement} ORDER BY version DESC LIMIT 1"):
        return found[0]
    raise FedpsError("The server has no model yet: start `fedps-server run`.", code="no_model")


def _add_file(database: Database, data: bytes) -> File:
    file = File(hashlib.sha256(data).hexdigest(), len(data))
    database.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", file.sha256, data)
    return file


def _model_files(database: Database, identity: str) -> dict[str, File]:
    stored = database.scalar("SELECT files FROM models WHERE identity = ?", identity)
    return msgspec.json.decode(stored, type=dict[str, File])


def _withdrawn(database: Database) -> list[tuple[int, int]]:
    return database.get("withdrawn", list[tuple[int, int]]) or []
