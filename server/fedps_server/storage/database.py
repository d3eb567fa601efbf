"""The database file: its schema, its transactions and its named values."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from fedps_protocol.errors import FedpsError

DATABASE_FILE = "server.sqlite3"
DATABASE_FORMAT = 1

_SCHEMA = """
CREATE TABLE named_values (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE invitations (
    id INTEGER PRIMARY KEY, code_hash BLOB NOT NULL UNIQUE, label TEXT NOT NULL,
    uses_left INTEGER NOT NULL, expires REAL NOT NULL);
CREATE TABLE clients (
    id INTEGER PRIMARY KEY, credential_hash BLOB NOT NULL UNIQUE,
    invitation INTEGER NOT NULL, joined REAL NOT NULL, revoked REAL);
CREATE TABLE files (sha256 TEXT NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE models (identity TEXT PRIMARY KEY, files BLOB NOT NULL);
CREATE TABLE versions (
    version INTEGER PRIMARY KEY, identity TEXT NOT NULL, sha256 TEXT NOT NULL,
    created REAL NOT NULL, is_start INTEGER NOT NULL, released REAL,
    withdrawn INTEGER NOT NULL DEFAULT 0);
CREATE TABLE steps (
    number INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, turn INTEGER NOT NULL,
    ended REAL NOT NULL, groups TEXT NOT NULL, cohort INTEGER NOT NULL, uploads INTEGER NOT NULL,
    outcome TEXT NOT NULL, detail TEXT NOT NULL, version INTEGER UNIQUE,
    quality REAL, quality_noise REAL);
CREATE INDEX steps_by_turn ON steps (turn);
CREATE TABLE members (
    step INTEGER NOT NULL, client INTEGER NOT NULL, uploaded INTEGER NOT NULL,
    had_turn INTEGER NOT NULL, PRIMARY KEY (step, client)) WITHOUT ROWID
"""

_Value = TypeVar("_Value")


class Database:
    """One connection, for one thread at a time. The server and its commands each open their own."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        path = folder / DATABASE_FILE
        if not create and not path.exists():
            raise FedpsError(
                f"{folder} holds no server data. Check --data, or start `fedps-server run` there.",
                code="no_server_data",
            )
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            self.connection = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            self._prepare(path)
        except (OSError, sqlite3.Error) as error:
            raise FedpsError(f"Cannot open {path}: {error}.", code="bad_database") from error

    def _prepare(self, path: Path) -> None:
        found = self.scalar("PRAGMA user_version")
        if found > DATABASE_FORMAT:
            self.close()
            raise FedpsError(
                f"{path} has format {found}, which this fedps cannot read; upgrade it.",
                code="newer_format",
            )
        self.execute("PRAGMA journal_mode = WAL")
        self.execute("PRAGMA synchronous = FULL")
        if found == 0:
            with self.transaction():
                if self.scalar("PRAGMA user_version") == 0:
                    for statement in _SCHEMA.split(";"):
                        self.execute(statement)
                    self.put("status_password", secrets.token_hex(16))
                    self.execute(f"PRAGMA user_version = {DATABASE_FORMAT}")

    def close(self) -> None:
        self.connection.close()

    def execute(self, statement: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(statement, parameters)

    def scalar(self, statement: str, *parameters: object) -> Any:
        rows = self.execute(statement, *parameters).fetchall()
        return rows[0][0] if rows else None

    def records(self, kind: type[_Value], statement: str, *parameters: object) -> list[_Value]:
        """Rows as structs whose fields are named like the columns."""
        cursor = self.execute(statement, *parameters)
        names = [column[0] for column in cursor.description]
        rows = (dict(zip(names, row, strict=True)) for row in cursor)
        return [msgspec.convert(row, kind, strict=False) for row in rows]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    def get(self, name: str, kind: type[_Value]) -> _Value | None:
        stored = self.scalar("SELECT value FROM named_values WHERE name = ?", name)
        return None if stored is None else msgspec.json.decode(stored, type=kind)

    def put(self, name: str, value: object) -> None:
        self.execute("REPLACE INTO named_values VALUES (?, ?)", name, msgspec.json.encode(value))
