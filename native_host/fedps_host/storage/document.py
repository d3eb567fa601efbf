"""One small value that any process may change, and that each reads often."""

import os
from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

from fedps_host.storage.database import Database
from fedps_host.storage.erasable import ErasableTable

T = TypeVar("T")


class Document(Generic[T]):
    """Decoded once per revision. Earlier revisions are erased, since they may hold user's words."""

    def __init__(self, database: Database, name: str, shape: type[T], default: T) -> None:
        self._database = database
        self._name = name
        self._shape = shape
        self._default = default
        self._table = ErasableTable(database, "documents")
        self._loaded: tuple[str, T] | None = None

    def get(self) -> T:
        loaded = self._loaded
        with self._database.reading():
            if (revision := self._database.state(self._name)) is None:
                return self._default
            if loaded is None or loaded[0] != revision:
                data = self._database.value(
                    "SELECT data FROM documents WHERE row = ?", _row(revision)
                )
                loaded = self._loaded = (revision, msgspec.json.decode(data, type=self._shape))
        return loaded[1]

    def update(self, change: Callable[[T], T]) -> T:
        with self._database.writing():
            self.set(value := change(self.get()))
        return value

    def set(self, value: T) -> None:
        with self._database.writing():
            if revision := self._database.state(self._name):
                self._table.erase(_row(revision))
            row = self._table.append(msgspec.json.encode(value))
            # The random part tells it from a row of that number in a rolled-back transaction.
            self._database.set_state(self._name, f"{row}:{os.urandom(8).hex()}")


def _row(revision: str) -> int:
    return int(revision.partition(":")[0])
