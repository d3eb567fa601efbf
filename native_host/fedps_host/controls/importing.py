"""Adding searches from a file, under the user's limits on what is recorded."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import msgspec

from fedps_host.controls.exclusions import without
from fedps_host.decoys.store import DecoyStore
from fedps_host.history.records import Search
from fedps_host.history.text import plain
from fedps_host.imports.files import Source
from fedps_host.personalizer import Personalizer
from fedps_host.profile.ages import MINUTE

Track = Callable[[Iterable[Search], int], Iterable[Search]]
"""Passes the searches through, given their number, and shows how far it has come."""

_SAME_SEARCH_WITHIN = 2 * MINUTE


class Imported(msgspec.Struct):
    added: int = 0
    already_held: int = 0
    left_out: int = 0
    """Decoys, and what the never-record lists or the retention limit exclude."""


def import_history(personalizer: Personalizer, source: Source, track: Track) -> Imported:
    """Adds all or, on any error, nothing."""
    history, counts = personalizer.history, Imported()
    decoy_times: defaultdict[str, list[int]] = defaultdict(list)

    def is_known_from_elsewhere(search: Search) -> bool:
        """Takeout, the browser's history and fedps itself each saw it, on their own clocks."""
        if search.id or not (search.source and search.time):
            return False
        time, query = search.milliseconds, plain(search.query)
        nearby = history.numbers(time - _SAME_SEARCH_WITHIN, time + _SAME_SEARCH_WITHIN)
        earlier = (history.get(number) for number in nearby if number <= last_before_import)
        return any(stored and plain(stored.search.query) == query for stored in earlier)

    def is_decoy(search: Search) -> bool:
        """A signed-in account's activity lists the decoys sent in its name."""
        sent = decoy_times.get(plain(search.query), []) if search.source else []
        return any(abs(search.milliseconds - time) < _SAME_SEARCH_WITHIN for time in sent)

    def admit(search: Search) -> Search | None:
        if is_known_from_elsewhere(search):
            counts.already_held += 1
            return None
        expired = keep_from is not None and search.milliseconds < keep_from
        kept = None
        if not (expired or is_decoy(search)):
            kept = without(search, settings.never_words, settings.never_sites)
        counts.left_out += kept is None
        return kept

    with personalizer.database.writing():
        settings, last_before_import = personalizer.settings.get(), history.last_number()
        keep_from = settings.keep_from()
        for decoy in DecoyStore(personalizer.database).sent():
            decoy_times[plain(decoy.query)].append(decoy.time)
        counts.added, held = personalizer.import_searches(track(*source), admit)
    counts.already_held += held
    return counts
