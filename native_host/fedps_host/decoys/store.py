"""The decoys made for each real query, and which of them were sent."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from fedps_host.decoys.records import DecoySet
from fedps_host.storage.database import Database
from fedps_host.storage.erasable import ErasableTable

_decode = msgspec.msgpack.Decoder(tuple[str, DecoySet]).decode
_WITH_TEXT = "decoy_sets JOIN decoy_texts ON decoy_texts.row = text"


class StoredSet(NamedTuple):
    number: int
    time: int
    engine: str
    decoy_set: DecoySet


class SentDecoy(msgspec.Struct):
    time: int
    """Unix milliseconds."""
    engine: str
    query: str


class DecoyStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._texts = ErasableTable(database, "decoy_texts")

    def add(self, decoy_set: DecoySet, engine: str, time: int) -> int:
        text = self._texts.append(msgspec.msgpack.encode((engine, decoy_set)))
        number = self._database.execute(
            "INSERT INTO decoy_sets (time, text) VALUES (?, ?)", time, text
        ).lastrowid
        assert number
        return number

    def get(self, number: int) -> StoredSet | None:
        return next(self._select("WHERE number = ?", number), None)

    def latest(self, limit: int) -> list[DecoySet]:
        """Oldest first."""
        newest_first = self._select("ORDER BY number DESC LIMIT ?", limit)
        return [stored.decoy_set for stored in newest_first][::-1]

    def mark_sent(self, number: int, persona: int, time: int) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO decoys_sent VALUES (?, ?, ?)", number, persona, time
        )

    def count_sent(self) -> int:
        return int(self._database.value("SELECT count(*) FROM decoys_sent"))

    def sent(self, *, offset: int = 0, limit: int = -1) -> Iterator[SentDecoy]:
        """Newest first."""
        for time, persona, data in self._database.execute(
            f"SELECT sent.time, persona, data FROM {_WITH_TEXT} JOIN ("
            "  SELECT * FROM decoys_sent ORDER BY time DESC, persona LIMIT ? OFFSET ?"
            ") AS sent ON decoy_set = number ORDER BY sent.time DESC, persona",
            limit,
            offset,
        ):
            engine, decoy_set = _decode(data)
            yield SentDecoy(time, engine, decoy_set.decoys[persona].text)

    def forget(self, condition: Callable[[str, int, str], bool]) -> int:
        """Erase each set with a query, real or not, that meets `condition`. Scrub afterwards.

        The condition is given the query, the time and the engine.
        """
        numbers = [
            number
            for number, time, engine, decoy_set in self._select()
            if any(
                condition(query, time, engine)
                for query in (decoy_set.query, *(decoy.text for decoy in decoy_set.decoys))
            )
        ]
        for number in numbers:
            self._texts.erase(
                self._database.value("SELECT text FROM decoy_sets WHERE number = ?", number)
            )
            self._database.execute("DELETE FROM decoy_sets WHERE number = ?", number)
            self._database.execute("DELETE FROM decoys_sent WHERE decoy_set = ?", number)
        return len(numbers)

    def clear(self) -> None:
        self._texts.clear()
        self._database.execute("DELETE FROM decoy_sets")
        self._database.execute("DELETE FROM decoys_sent")

    def _select(self, clause: str = "", *parameters: object) -> Iterator[StoredSet]:
        for number, time, data in self._database.execute(
            f"SELECT number, time, data FROM {_WITH_TEXT} {clause}", *parameters
        ):
            yield StoredSet(number, time, *_decode(data))
