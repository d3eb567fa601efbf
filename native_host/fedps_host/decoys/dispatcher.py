"""Decides whether a query gets decoys, and keeps count of what has gone out."""

import os
import time
from collections.abc import Mapping
from datetime import date
from random import SystemRandom

import msgspec

from fedps_host.controls.recording import may_record
from fedps_host.decoys import schedule
from fedps_host.decoys.records import CannotImitateError, DecoySet
from fedps_host.decoys.settings import DecoySettings
from fedps_host.decoys.store import DecoyStore
from fedps_host.personalizer import Personalizer
from fedps_host.profile.ages import DAY
from fedps_host.storage.document import Document
from fedps_protocol.errors import FedpsError


class Planned(msgspec.Struct):
    query: str
    after_ms: int


class Plan(msgspec.Struct):
    number: int = 0
    real_after_ms: int = 0
    decoys: list[Planned] = []
    refusal: str | None = None
    """Why there are none: off, paused, never_recorded, resting, cap, language, too_long or
    no_words."""


class Status(msgspec.Struct):
    settings: DecoySettings
    used_today: int
    sent: int
    resting: dict[str, int]
    """Until when each engine that objected gets no decoys, in Unix milliseconds."""


class Dispatcher:
    def __init__(self, personalizer: Personalizer) -> None:
        self._personalizer = personalizer
        database = self._database = personalizer.database
        self.store = DecoyStore(database)
        self._settings = Document(database, "decoy_settings", DecoySettings, DecoySettings())
        self._rests = Document(database, "decoy_rests", dict[str, int], {})

    def status(self) -> Status:
        with self._database.reading():
            return Status(
                self._settings.get(), self._used_today(), self.store.count_sent(), self._resting()
            )

    def change(self, changes: Mapping[str, object]) -> None:
        try:
            self._settings.update(
                lambda old: msgspec.convert(msgspec.to_builtins(old) | {**changes}, DecoySettings)
            )
        except msgspec.ValidationError as error:
            raise FedpsError(f"Bad decoy setting: {error}.") from error

    def rest(self, engine: str) -> None:
        """Send this engine nothing for a day."""
        self._rests.update(lambda _: self._resting() | {engine: _now() + DAY})

    def check(self, query: str, engine: str) -> str | None:
        """The refusal that `plan` would give, if any. Stores nothing about the query."""
        outcome = self._attempt(query, engine)
        return outcome if isinstance(outcome, str) else None

    def plan(self, query: str, engine: str, *, together: bool) -> Plan:
        """Make the decoys, and take them from today's allowance.

        Those that leave `together` with the query count as sent; any other needs its `release`.
        """
        if refusal := self._refusal(query, engine):  # Without waiting for the write lock.
            return Plan(refusal=refusal)
        with self._database.writing():
            made = self._attempt(query, engine)
            if isinstance(made, str):
                return Plan(refusal=made)
            number = self.store.add(made, engine, _now())
            for index in range(len(made.decoys) if together else 0):
                self.store.mark_sent(number, index, _now())
            used = self._used_today() + len(made.decoys)
            self._database.set_state("decoys_used", f"{date.today()} {used}")
        times = (schedule.together if together else schedule.following)(
            len(made.decoys), SystemRandom()
        )
        queries = (decoy.text for decoy in made.decoys)
        return Plan(number, times.real, list(map(Planned, queries, times.decoys)))

    def release(self, number: int, index: int) -> bool:
        """Record a planned decoy as sent, unless something has since come to forbid it."""
        with self._database.writing():
            stored = self.store.get(number)
            if not stored or not 0 <= index < len(stored.decoy_set.decoys):
                return False
            if self._refusal(stored.decoy_set.query, stored.engine):
                return False
            self.store.mark_sent(number, index, _now())
            return True

    def imitate(self, query: str) -> DecoySet:
        # Imported late: with decoys off, no search should pay for it.
        from fedps_host.decoys.generator import MEMORY, Generator

        generator = Generator(self._secret(), self._personalizer.model.lexicon)
        return generator.imitate(query, self._settings.get().count, self.store.latest(MEMORY))

    def _attempt(self, query: str, engine: str) -> DecoySet | str:
        if refusal := self._refusal(query, engine):
            return refusal
        settings = self._settings.get()
        if self._used_today() + settings.count > settings.daily_cap:
            return "cap"
        try:
            return self.imitate(query)
        except CannotImitateError as error:
            return error.code

    def _refusal(self, query: str, engine: str) -> str | None:
        if not self._settings.get().enabled:
            return "off"
        if not may_record(self._personalizer, query, engine):
            return "never_recorded" if may_record(self._personalizer, "", engine) else "paused"
        return "resting" if engine in self._resting() else None

    def _resting(self) -> dict[str, int]:
        return {engine: until for engine, until in self._rests.get().items() if until > _now()}

    def _used_today(self) -> int:
        """Kept apart from the decoys themselves, so that forgetting does not lift the cap."""
        day, _, used = str(self._database.state("decoys_used")).partition(" ")
        return int(used) if day == str(date.today()) else 0

    def _secret(self) -> bytes:
        if not self._database.state("decoy_secret"):
            with self._database.writing():
                self._database.execute(
                    "INSERT OR IGNORE INTO state VALUES ('decoy_secret', ?)", os.urandom(32)
                )
        return bytes(self._database.state("decoy_secret"))


def _now() -> int:
    return int(time.time() * 1000)
