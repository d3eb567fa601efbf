"""From a page's report of a search to what is stored of it."""

from msgspec.structs import replace

from fedps_host.controls.arrangement import arrange_page, is_compared
from fedps_host.controls.exclusions import without
from fedps_host.history.links import unwrap
from fedps_host.history.records import Search
from fedps_host.personalizer import Personalizer


def may_record(personalizer: Personalizer, query: str, engine: str) -> bool:
    """False while paused, for an engine that is off, and for a query on a never-record list."""
    settings, search = personalizer.settings.get(), Search(engine=engine, query=query, results=[])
    return settings.is_on_for(search) and bool(
        without(search, settings.never_words, settings.never_sites)
    )


def record_page(personalizer: Personalizer, search: Search) -> None:
    settings = personalizer.settings.get()
    if not settings.is_on_for(search):
        return
    earlier = personalizer.history.find(search.id) if search.id else None
    teams = None
    if not earlier and is_compared(personalizer, search):
        # Ranking reads only earlier history, so this repeats what the page was told. A page that
        # could not show that order is no fair comparison.
        arrangement = arrange_page(personalizer, search)
        teams = arrangement.teams if arrangement.order == search.shown else None
    results = [replace(result, url=unwrap(result.url)) for result in search.results]
    search = replace(search, results=results, teams=teams)
    if kept := without(search, settings.never_words, settings.never_sites):
        personalizer.record(kept)
    elif earlier:  # It was stored before the click that excludes it.
        personalizer.forget([earlier.number])
