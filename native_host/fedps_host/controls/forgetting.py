"""Choosing what to forget."""

from contextlib import suppress
from datetime import datetime
from functools import partial

import msgspec

from fedps_host.controls.exclusions import without
from fedps_host.controls.interests import forget_in_removed
from fedps_host.controls.sites import parse_site
from fedps_host.decoys.store import DecoyStore
from fedps_host.history.records import Search, to_milliseconds
from fedps_host.history.store import EARLIEST, LATEST, History
from fedps_host.history.text import plain
from fedps_host.personalizer import Personalizer
from fedps_protocol.errors import FedpsError


class Selection(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The searches that meet every condition given."""

    all: bool = False
    ids: list[str] | None = None
    matching: str | None = None
    site: str | None = None
    since: datetime | None = None
    until: datetime | None = None

    @property
    def period(self) -> range:
        """In Unix milliseconds."""
        return range(
            to_milliseconds(self.since) if self.since else EARLIEST,
            to_milliseconds(self.until) if self.until else LATEST,
        )


class Forgotten(msgspec.Struct):
    searches: int
    trimmed: int = 0
    """Searches that only listed the site. They stay, without those results."""


def forget(personalizer: Personalizer, selection: Selection, *, dry_run: bool = False) -> Forgotten:
    _check(selection)
    if selection.all:
        return Forgotten(personalizer.history.count() if dry_run else personalizer.forget_all())
    with personalizer.database.reading() if dry_run else personalizer.forgetting():
        remains = _select(personalizer.history, selection)
        if not dry_run:
            personalizer.redact(remains)
            if selection.ids is None:  # A query can have decoys without having been recorded.
                DecoyStore(personalizer.database).forget(partial(_covers, selection))
            if selection.matching:
                forget_in_removed(personalizer, selection.matching)
    trimmed = sum(remainder is not None for remainder in remains.values())
    return Forgotten(len(remains) - trimmed, trimmed)


def _check(selection: Selection) -> None:
    conditions = msgspec.structs.astuple(selection)[1:]
    if selection.all == any(condition is not None for condition in conditions):
        raise FedpsError("Say what to forget: either everything, or a text, site, period or id.")
    if selection.matching is not None and not plain(selection.matching):
        raise FedpsError("The text to forget is empty.")
    if selection.since and selection.until and not selection.period:
        raise FedpsError("The period ends before it starts.")


def _covers(selection: Selection, query: str, time: int, _engine: str) -> bool:
    texts = [selection.matching, selection.site and parse_site(selection.site)]
    return time in selection.period and all(plain(text) in plain(query) for text in texts if text)


def _select(history: History, selection: Selection) -> dict[int, Search | None]:
    """What is to remain of each affected search, by its number."""
    numbers = set(history.numbers(selection.period.start, selection.period.stop))
    if selection.ids is not None:
        numbers &= {stored.number for stored in map(history.find, selection.ids) if stored}
    if selection.matching is not None:
        numbers &= {stored.number for stored in history.mentioning(selection.matching)}
    if selection.site is None:
        return dict.fromkeys(sorted(numbers))
    site = parse_site(selection.site)
    spellings = {site}
    with suppress(UnicodeError):
        spellings.add(site.encode().decode("idna"))
    return {
        number: remainder
        for spelling in spellings
        for number, search in history.mentioning(spelling)
        if number in numbers and (remainder := without(search, (), spellings)) != search
    }
