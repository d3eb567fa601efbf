"""The stored searches."""

import hashlib
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from fedps_host.history import text
from fedps_host.history.records import Search
from fedps_host.storage.database import Database
from fedps_host.storage.erasable import ErasableTable

EARLIEST, LATEST = -(2**62), 2**62

_MAX_WORDS = 20
_CONTENT = "page, signature, summary, outcome, verdict"
_encode = msgspec.msgpack.encode
_decode_page = msgspec.msgpack.Decoder(Search).decode
_decode_outcome = msgspec.msgpack.Decoder(tuple[list[int] | None, list[int] | None]).decode


class Stored(NamedTuple):
    number: int
    search: Search


class History:
    """A search is its `page` of text, its order and clicks, and two aids to finding it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._pages = ErasableTable(database, "pages")
        self._summaries = ErasableTable(database, "summaries")
        self._signatures = ErasableTable(database, "signatures")
        self._texts = (self._pages, self._signatures, self._summaries)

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

    def browse(self, words: str, before: tuple[int, int], limit: int) -> list[Stored]:
        """The newest searches before a (time, number) whose summary holds every word."""
        wanted = [word.encode() for word in text.fold(words).split()[:_MAX_WORDS]]
        holds = "".join(" AND instr(data, ?)" for _ in wanted)
        rows = self._database.execute(
            "SELECT number FROM searches JOIN summaries ON summaries.row = summary "
            f"WHERE (time, number) < (?, ?){holds} ORDER BY time DESC, number DESC LIMIT ?",
            *before,
            *wanted,
            limit,
        ).fetchall()
        return [stored for (number,) in rows if (stored := self.get(number))]

    def mentioning(self, phrase: str) -> Iterator[Stored]:
        """Every search that holds `phrase` in any of its texts."""
        phrase = text.plain(phrase)
        rows = self._database.execute(
            "SELECT number, data FROM searches JOIN signatures ON signatures.row = signature"
        )
        candidates: list[int] = []
        while batch := rows.fetchmany(4096):
            numbers, signatures = zip(*batch, strict=True)
            candidates += compress(numbers, text.may_hold(signatures, phrase))
        for number in candidates:
            if (stored := self.get(number)) and phrase in text.everything(stored.search):
                yield stored

    def last_number(self) -> int:
        """Any search added from now on gets a higher one."""
        return int(self._database.value("SELECT coalesce(max(number), 0) FROM searches"))

    def numbers(self, since: int = EARLIEST, until: int = LATEST) -> list[int]:
        rows = self._database.execute(
            "SELECT number FROM searches WHERE time >= ? AND time < ?", since, until
        )
        return [number for (number,) in rows]

    def verdicts(self) -> list[tuple[int, int]]:
        """The time and verdict of each interleaved search with a click, oldest first."""
        return self._database.execute(
            "SELECT time, verdict FROM searches WHERE verdict IS NOT NULL ORDER BY time"
        ).fetchall()

    def add(self, search: Search) -> Stored:
        assert search.id and search.time
        number = self._database.execute(
            f"INSERT INTO searches (id_hash, time, {_CONTENT}) VALUES (?, ?, ?, ?, ?, ?, ?)",
            _hash(search.id),
            search.milliseconds,
            self._pages.append(_page(search)),
            self._signatures.append(text.signature(search)),
            self._summaries.append(text.summary(search)),
            _encode((search.order, search.clicks)),
            search.verdict,
        ).lastrowid
        assert number
        return Stored(number, search)

    def update(self, old: Stored, search: Search) -> Stored:
        """Store a later state of a search, which keeps its id and time."""
        page, signature, summary = self._rows(old.number)
        if _page(search) != _page(old.search):
            page = _rewrite(self._pages, page, _page(search))
            signature = _rewrite(self._signatures, signature, text.signature(search))
        if search.opened != old.search.opened:
            summary = _rewrite(self._summaries, summary, text.summary(search))
        self._database.execute(
            f"UPDATE searches SET ({_CONTENT}) = (?, ?, ?, ?, ?) WHERE number = ?",
            page,
            signature,
            summary,
            _encode((search.order, search.clicks)),
            search.verdict,
            old.number,
        )
        return Stored(old.number, search)

    def remove(self, number: int) -> None:
        for table, row in zip(self._texts, self._rows(number), strict=True):
            table.erase(row)
        self._database.execute("DELETE FROM searches WHERE number = ?", number)

    def clear(self) -> None:
        for table in self._texts:
            table.clear()
        self._database.execute("DELETE FROM searches")

    def _rows(self, number: int) -> tuple[int, int, int]:
        rows: tuple[int, int, int] = self._database.execute(
            "SELECT page, signature, summary FROM searches WHERE number = ?", number
        ).fetchone()
        return rows

    def _select(self, condition: str, *parameters: object) -> Iterator[Stored]:
        for number, page, outcome in self._database.execute(
            "SELECT number, data, outcome FROM searches JOIN pages ON pages.row = page "
            f"WHERE {condition}",
            *parameters,
        ):
            search = _decode_page(page)
            search.order, search.clicks = _decode_outcome(outcome)
            yield Stored(number, search)


def _rewrite(table: ErasableTable, row: int, data: bytes) -> int:
    table.erase(row)
    return table.append(data)


def _page(search: Search) -> bytes:
    return _encode(replace(search, order=None, clicks=None))


def _hash(search_id: str) -> bytes:
    return hashlib.blake2b(search_id.encode(), digest_size=16).digest()
