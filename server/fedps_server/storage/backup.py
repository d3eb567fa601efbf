"""Copies of the database, and the lock that keeps a folder to one server."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from fedps_protocol.errors import FedpsError
from fedps_server.storage.database import DATABASE_FILE, DATABASE_FORMAT, Database


@contextmanager
def exclusive_use(folder: Path) -> Iterator[None]:
    try:
        held = FileLock(folder / "server.lock", mode=0o600).acquire(timeout=1)
    except Timeout:
        raise FedpsError(f"A server is running on {folder}; stop it first.", code="busy") from None
    with held:
        yield


def is_running(folder: Path) -> bool:
    try:
        with FileLock(folder / "server.lock", mode=0o600).acquire(blocking=False):
            return False
    except Timeout:
        return True


def back_up(database: Database, target: Path) -> None:
    if target.exists():
        raise FedpsError(f"{target} already exists; choose another name.")
    _copy(database.connection, target)


def restore(source: Path, folder: Path) -> None:
    target = folder / DATABASE_FILE
    if target.exists():
        raise FedpsError(f"{folder} already holds server data; restore into an empty folder.")
    address = f"{source.resolve().as_uri()}?immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as backup:
            found = backup.execute("PRAGMA user_version").fetchone()[0]
            if found > DATABASE_FORMAT:
                raise FedpsError(f"{source} was made by a newer fedps; upgrade this one.")
            backup.execute("SELECT count(*) FROM clients, invitations WHERE FALSE")
            if (verdict := backup.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _copy(backup, target)
    except sqlite3.Error as error:
        raise FedpsError(f"{source} is not a usable backup: {error}.") from error


def _copy(source: sqlite3.Connection, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        draft.replace(target)
