"""The stored profile: every search's sightings and lesson, readable as of any time."""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fedps_host.history.store import LATEST
from fedps_host.profile.attention import outcome
from fedps_host.profile.lesson import LESSON, Lessons, draw_lesson
from fedps_host.profile.personal_vectors import START_OFFSET, PersonalVectors
from fedps_host.profile.sightings import Sightings
from fedps_host.ranking.page import Page
from fedps_host.storage.database import Database
from fedps_host.storage.erasable import ErasableTable

PROFILE_FORMAT = 2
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

    def is_for(self, model_identity: str) -> bool:
        """Whether it has this format, and was made with that model's word vectors."""
        return self._stamp() == f"{PROFILE_FORMAT}:{model_identity}"

    def restart_for(self, model_identity: str) -> None:
        self.clear()
        self._database.set_state("profile_for", f"{PROFILE_FORMAT}:{model_identity}")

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
        _, lessons = self.latest_lessons(before)
        vectors = PersonalVectors(lessons[::-1], np.frombuffer(start, START_OFFSET))
        until = self._database.value(
            "SELECT min(time) FROM lessons_by_time WHERE time >= ?", before
        )
        self._kept = _Kept(revision, vectors, LATEST if until is None else until)
        return vectors

    def lessons(self, before: int = LATEST) -> Iterator[tuple[list[int], Lessons]]:
        """Batches of lessons with the numbers of their searches, newest first."""
        if not self._stamp().startswith(f"{PROFILE_FORMAT}:"):
            return  # After an upgrade they are unreadable until the rebuild ends.
        rows = self._database.execute(
            "SELECT search, data FROM lessons_by_time JOIN lessons ON lessons.row = lesson "
            "WHERE time < ? ORDER BY time DESC, search DESC",
            before,
        )
        while batch := rows.fetchmany(LESSONS_IN_USE):
            numbers, data = zip(*batch, strict=True)
            yield list(numbers), np.frombuffer(b"".join(data), LESSON)

    def latest_lessons(self, before: int = LATEST) -> tuple[list[int], Lessons]:
        return next(self.lessons(before), ([], np.zeros(0, LESSON)))

    def _stamp(self) -> str:
        return str(self._database.state("profile_for"))

    def _mark_changed(self) -> None:
        # Random, because a counter could repeat after a rollback.
        self._database.set_state("lessons_revision", os.urandom(8))
