"""The stored profile: every search's sightings and lesson, readable as of any time."""

import os
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fedps_host.history.store import LATEST
from fedps_host.profile.attention import outcome
from fedps_host.profile.lesson import LESSON, draw_lesson
from fedps_host.profile.personal_vectors import START_OFFSET, PersonalVectors
from fedps_host.profile.sightings import Sightings
from fedps_host.ranking.page import Page
from fedps_host.storage.database import Database
from fedps_host.storage.erasable import ErasableTable

PROFILE_FORMAT = 1
"""Raise it when keys, sightings or lessons change: stored profiles are then rebuilt."""
LESSONS_IN_USE = 1000
"""The personal vectors sum so many of the latest lessons, so ranking time is bounded."""


class _Kept(NamedTuple):
    revision: bytes | None
    vectors: PersonalVectors
    until: int
    """The time of the next lesson, after which these vectors no longer hold."""


class Profile:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.sightings = Sightings(database)
        self._lessons = ErasableTable(database, "lessons")
        self._start_offsets = ErasableTable(database, "start_offsets")
        self._kept: _Kept | None = None

    def learn(self, number: int, page: Page) -> None:
        if not page.search.results:
            return
        clicks = outcome(page.search)
        self.sightings.add(number, page, clicks)
        if page.search.clicks:
            row = self._lessons.append(draw_lesson(page, clicks).tobytes())
            self._database.execute(
                "INSERT INTO lessons_by_time VALUES (?, ?, ?)", page.time, number, row
            )
            self._mark_changed()

    def unlearn(self, number: int, page: Page) -> None:
        self.sightings.remove(number, page)
        where = "FROM lessons_by_time WHERE time = ? AND search = ?"
        if row := self._database.value(f"SELECT lesson {where}", page.time, number):
            self._lessons.erase(row)
            self._database.execute(f"DELETE {where}", page.time, number)
            self._mark_changed()

    def clear(self) -> None:
        self.sightings.clear()
        self._lessons.clear()
        self._database.execute("DELETE FROM lessons_by_time")
        self.start_from(np.zeros(0, START_OFFSET))

    def start_from(self, offsets: NDArray[np.void]) -> None:
        """Let the personal vectors start from these offsets instead of from the global vectors."""
        self._start_offsets.clear()
        if len(offsets):
            self._start_offsets.append(offsets.tobytes())
        self._mark_changed()

    def vectors(self, before: int | None = None) -> PersonalVectors:
        """The personal vectors just before that time, or now. Call it in a transaction."""
        before = time.time_ns() // 1_000_000 + 1 if before is None else before
        revision = self._database.state("lessons_revision")
        kept = self._kept
        if kept and kept.revision == revision and kept.vectors.newest < before <= kept.until:
            return kept.vectors
        start = self._database.value("SELECT data FROM start_offsets") or b""
        vectors = PersonalVectors(self._lessons_before(before), np.frombuffer(start, START_OFFSET))
        until = self._database.value(
            "SELECT min(time) FROM lessons_by_time WHERE time >= ?", before
        )
        self._kept = _Kept(revision, vectors, LATEST if until is None else until)
        return vectors

    def _lessons_before(self, before: int) -> NDArray[np.void]:
        rows = self._database.execute(
            "SELECT data FROM lessons_by_time JOIN lessons ON lessons.row = lesson "
            "WHERE time < ? ORDER BY time DESC, search DESC LIMIT ?",
            before,
            LESSONS_IN_USE,
        ).fetchall()
        return np.frombuffer(b"".join(data for (data,) in reversed(rows)), LESSON)

    def _mark_changed(self) -> None:
        # Random, because a counter could repeat after a rollback.
        self._database.set_state("lessons_revision", os.urandom(8))
