"""How the user treated each page, section and site, search by search."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from fedps_host.profile.attention import Outcome
from fedps_host.ranking.page import Page
from fedps_host.storage.database import Database

SIGHTING = np.dtype(
    [("time", "<i8"), ("query", "<i8"), ("opened", "<f4"), ("expected", "<f4"), ("skipped", "<f4")]
)
PER_KEY = 32
"""Only so many of a key's latest sightings are read, so ranking time is bounded."""
_NOTICEABLE = 0.1

# Joining the rows inside SQLite saves making a Python object of each.
_RECALL = f"""
    SELECT (
        SELECT CAST(group_concat(data, '') AS BLOB) FROM (
            SELECT data FROM sightings WHERE key = wanted.value AND time < ?
            ORDER BY time DESC, search DESC LIMIT {PER_KEY}
        )
    ) FROM json_each(?) AS wanted
"""


class Recalled(NamedTuple):
    sightings: NDArray[np.void]
    """Key after key, each newest first."""
    counts: NDArray[np.intp]
    """How many of them each key has."""


class Sightings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, number: int, page: Page, outcome: Outcome) -> None:
        totals: dict[int, tuple[float, float, float]] = {}
        for keys, opened, expected, skipped in zip(
            page.keys, *(column.tolist() for column in outcome), strict=True
        ):
            if not expected and skipped < _NOTICEABLE and not opened:
                continue
            touched = {keys.page}
            if expected:
                touched |= {keys.section, keys.site}
            if opened:
                touched.add(keys.alias)
            for key in touched:
                before = totals.get(key, (0, 0, 0))
                totals[key] = (before[0] + opened, before[1] + expected, before[2] + skipped)
        rows = np.array([(page.time, page.query_key, *t) for t in totals.values()], SIGHTING)
        self._database.execute_many(
            "INSERT INTO sightings VALUES (?, ?, ?, ?)",
            [(k, page.time, number, row.tobytes()) for k, row in zip(totals, rows, strict=True)],
        )

    def remove(self, number: int, page: Page) -> None:
        self._database.execute_many(
            "DELETE FROM sightings WHERE key = ? AND time = ? AND search = ?",
            [(key, page.time, number) for keys in page.keys for key in keys],
        )

    def clear(self) -> None:
        self._database.execute("DELETE FROM sightings")

    def recall(self, keys: Sequence[int], before: int) -> Recalled:
        wanted = msgspec.json.encode(keys).decode()
        found = [data or b"" for (data,) in self._database.execute(_RECALL, before, wanted)]
        counts = [len(data) // SIGHTING.itemsize for data in found]
        return Recalled(np.frombuffer(b"".join(found), SIGHTING), np.array(counts))
