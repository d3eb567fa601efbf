"""The stored searches."""

import hashlib
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from fedps_host.history.records import Search
from fedps_host.storage.database import Database
from fedps_host.storage.erasable import ErasableTable

EARLIEST, LATEST = -(2**62), 2**62

_encode = msgspec.msgpack.encode
_decode_page = msgspec.msgpack.Decoder(Search).decode
_decode_outcome = msgspec.msgpack.Decoder(tuple[list[int] | None, list[int] | None]).decode


class Stored(NamedTuple):
    number: int
    search: Search


def fold(text: str) -> str:
    """`text` in the form that history is searched in."""
    return unicodedata.normalize("NFKC", text).casefold()


class History:
    """A search is its `page` of text, a `summary` to search in, and its order and clicks."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._pages = ErasableTable(database, "pages")
        self._summaries = ErasableTable(database, "summaries")

    def count(self) -> int:
        return int(self._database.value("SELECT count(*) FROM searches"))

    def find(self, search_id: str) -> Stored | None:
        return next(self._select("id_hash = ?", _hash(search_id)), None)

    def get(self, number: int) -> Stored | None:
        return next(self._select("number = ?", number), None)

    def between(
        self, since: int = EARLIEST, until: int = LATEST, *, newest_first: bool = False
    ) -> Iterator[Stored]:
        """The searches from `since` up to but not including `until`, in Unix milliseconds."""
        direction = "DESC" if newest_first else "ASC"
        return self._select(
            f"time >= ? AND time < ? ORDER BY time {direction}, number {direction}", since, until
        )

    def add(self, search: Search) -> Stored:
        assert search.id and search.time
        number = self._database.execute(
            "INSERT INTO searches (id_hash, time, page, summary, outcome) VALUES (?, ?, ?, ?, ?)",
            _hash(search.id),
            search.milliseconds,
            *self._append_text(search),
            _encode((search.order, search.clicks)),
        ).lastrowid
        assert number
        return Stored(number, search)

    def update(self, old: Stored, search: Search) -> Stored:
        """Store a later state of a search, which keeps its id and time."""
        if _page(search) != _page(old.search):
            self._erase_text(old.number)
            self._database.execute(
                "UPDATE searches SET page = ?, summary = ? WHERE number = ?",
                *self._append_text(search),
                old.number,
            )
        outcome = _encode((search.order, search.clicks))
        self._database.execute(
            "UPDATE searches SET outcome = ? WHERE number = ?", outcome, old.number
        )
        return Stored(old.number, search)

    def remove(self, number: int) -> None:
        self._erase_text(number)
        self._database.execute("DELETE FROM searches WHERE number = ?", number)

    def clear(self) -> None:
        self._pages.clear()
        self._summaries.clear()
        self._database.execute("DELETE FROM searches")

    def _append_text(self, search: Search) -> tuple[int, int]:
        summary = "\n".join([search.query, *(f"{r.title}\n{r.url}" for r in search.results)])
        return self._pages.append(_page(search)), self._summaries.append(fold(summary).encode())

    def _erase_text(self, number: int) -> None:
        page, summary = self._database.execute(
            "SELECT page, summary FROM searches WHERE number = ?", number
        ).fetchone()
        self._pages.erase(page)
        self._summaries.erase(summary)

    def _select(self, condition: str, *parameters: object) -> Iterator[Stored]:
        for number, page, outcome in self._database.execute(
            "SELECT number, data, outcome FROM searches JOIN pages ON pages.row = page "
            f"WHERE {condition}",
            *parameters,
        ):
            search = _decode_page(page)
            search.order, search.clicks = _decode_outcome(outcome)
            yield Stored(number, search)


def _page(search: Search) -> bytes:
    return _encode(replace(search, order=None, clicks=None))


def _hash(search_id: str) -> bytes:
    return hashlib.blake2b(search_id.encode(), digest_size=16).digest()
