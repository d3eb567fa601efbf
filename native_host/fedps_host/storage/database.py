"""Connections and transactions, and what to tell the user when storage fails."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from fedps_host.storage.schema import MIGRATIONS
from fedps_protocol.errors import FedpsError

DATABASE_FILE = "history.sqlite3"
_SET_ASIDE_PREFIX = "damaged-"
_WAIT_FOR_WRITER_SECONDS = 600  # A large import holds the write lock from start to end.
_SETTINGS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA cache_size = -8000;
    PRAGMA journal_size_limit = 8000000;
"""


class Database:
    """The database in `folder`, or one in memory for None. Each thread has its own connection."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._path = folder / DATABASE_FILE if folder else None
        self._thread = threading.local()

    def execute(self, statement: str, *parameters: object) -> sqlite3.Cursor:
        try:
            return self._connection.execute(statement, parameters)
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def execute_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(statement, rows)

    def value(self, statement: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(statement, *parameters).fetchone()
        return row[0] if row else None

    def state(self, name: str) -> Any:
        return self.value("SELECT value FROM state WHERE name = ?", name)

    def set_state(self, name: str, value: object) -> None:
        self.execute("REPLACE INTO state VALUES (?, ?)", name, value)

    def reading(self) -> AbstractContextManager[None]:
        """One consistent snapshot, which never waits for a writer."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[None]:
        """All or nothing, and on disk at the end. An inner transaction joins the outer one."""
        return self._transaction("BEGIN IMMEDIATE")

    def empty_write_ahead_log(self) -> None:
        # A checkpoint does not wait for another process's checkpoint, so it may need repeating.
        deadline = time.monotonic() + _WAIT_FOR_WRITER_SECONDS
        while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            if time.monotonic() > deadline:
                raise FedpsError(
                    "Another fedps process is still reading the history, so a copy of what was "
                    "erased remains on disk until it ends.",
                    code="busy",
                )
            time.sleep(0.05)

    def set_aside_copies(self) -> list[Path]:
        return sorted(self.folder.glob(f"{_SET_ASIDE_PREFIX}*")) if self.folder else []

    def delete_set_aside_copies(self) -> None:
        for copy in self.set_aside_copies():
            copy.unlink(missing_ok=True)

    def close(self) -> None:
        """Close this thread's connection. The next use opens a new one."""
        if connection := vars(self._thread).pop("connection", None):
            connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        if self._thread.inode != self._inode():  # Another process set the file aside.
            self.close()
        connection = self._connection
        try:
            with connection:
                connection.execute(begin)
                yield
        except sqlite3.Error as error:
            raise self._explain(error) from error

    @property
    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._thread, "connection", None)
        if connection is None:
            try:
                connection = self._thread.connection = self._connect()
            except sqlite3.Error as error:
                raise self._explain(error) from error
            except OSError as error:
                raise FedpsError(
                    f"Cannot use the data folder {self.folder}: {error.strerror}.", code="storage"
                ) from error
        return connection

    def _connect(self) -> sqlite3.Connection:
        if self._path and not self._path.exists():
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)  # SQLite gives its side files the same mode.
        self._thread.inode = self._inode()
        connection = sqlite3.connect(
            self._path or ":memory:", timeout=_WAIT_FOR_WRITER_SECONDS, isolation_level=None
        )
        try:
            self._prepare(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        def stored_version() -> int:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

        if (version := stored_version()) > len(MIGRATIONS):
            raise FedpsError(
                f"{self._path} was written by a newer fedps (format {version}). "
                "Upgrade fedps; the file is untouched.",
                code="newer_data",
            )
        _apply_settings(connection)
        if version < len(MIGRATIONS):
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for migration in MIGRATIONS[stored_version() :]:
                    for statement in migration.split(";"):
                        connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _inode(self) -> int | None:
        try:
            return self._path.stat().st_ino if self._path else None
        except FileNotFoundError:
            return None

    def _explain(self, error: sqlite3.Error) -> FedpsError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return FedpsError(
                f"The history database is damaged ({error}). It is kept as {self._set_aside()}, "
                "and a new one takes its place.",
                code="damaged_data",
            )
        return FedpsError(f"Cannot use {self._path}: {error}.", code="storage")

    def _set_aside(self) -> Path:
        assert self._path
        name = f"{_SET_ASIDE_PREFIX}{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.sqlite3"
        kept = self._path.with_name(name)
        if self._thread.inode == self._inode():
            for suffix in ("-wal", "-shm", ""):
                if (file := Path(f"{self._path}{suffix}")).exists():
                    file.rename(f"{kept}{suffix}")
        vars(self._thread).pop("connection", None)
        return kept


def _apply_settings(connection: sqlite3.Connection) -> None:
    # Switching a new file to WAL fails at once, without waiting, if another host is doing so.
    for attempts_left in reversed(range(100)):
        try:
            connection.executescript(_SETTINGS)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not attempts_left:
                raise
            time.sleep(0.02)
