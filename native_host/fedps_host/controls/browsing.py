"""The history as a list to read, a page at a time."""

from datetime import datetime
from typing import Annotated

import msgspec

from fedps_host.history.records import Result
from fedps_host.history.store import EARLIEST, LATEST, History

_Number = Annotated[int, msgspec.Meta(ge=EARLIEST, le=LATEST)]
Place = tuple[_Number, _Number]
"""A search's time and number."""

_OPENED_SHOWN = 8
_TEXT_SHOWN = 300
_LINK_SHOWN = 2000


class Entry(msgspec.Struct):
    id: str | None
    time: datetime | None
    engine: str | None
    query: str
    opened: list[Result]


class Listing(msgspec.Struct):
    entries: list[Entry]
    total: int
    """All stored searches, whatever was looked for."""
    next: Place | None


def list_history(
    history: History, text: str, before: Place | None, limit: int, max_bytes: float = float("inf")
) -> Listing:
    """The newest searches with every word of `text` in their query or an opened result."""
    found = history.browse(text, before or (LATEST, 0), limit + 1)
    listing = Listing([], history.count(), None)
    for number, search in found[:limit]:
        opened = [
            Result(result.url[:_LINK_SHOWN], result.title[:_TEXT_SHOWN])
            for result in search.opened[:_OPENED_SHOWN]
        ]
        entry = Entry(search.id, search.time, search.engine, search.query[:_TEXT_SHOWN], opened)
        if (max_bytes := max_bytes - len(msgspec.json.encode(entry))) < 0 and listing.entries:
            break
        listing.entries.append(entry)
        listing.next = (search.milliseconds, number) if len(listing.entries) < len(found) else None
    return listing
