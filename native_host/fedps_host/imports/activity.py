"""Google's My Activity: a flat list of searches and visits, to be joined into searches."""

import os
import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import parse_qs

from fedps_host.history.links import address, unwrap
from fedps_host.history.records import MAX_RESULTS, Result, Search

SOURCE = "takeout"

_GOOGLE = re.compile(r"https?://(?:[\w-]+\.)?google(?:\.[a-z]{2,3}){1,2}/([^?#]*)\??([^#]*)")
_VISITED = re.compile(r"^(?:Visited\s|访问了|已访问)\s*")
_VISIT_FOLLOWS_WITHIN = timedelta(minutes=30)
_SITES_TO_LEARN_WORDING = 5


class Entry(NamedTuple):
    time: datetime
    product: str
    url: str
    title: str


def web_query(url: str) -> str | None:
    """The query of a web search's address. Addresses, unlike the wording, are in no language."""
    if not (parts := _GOOGLE.match(url)) or parts[1] != "search":
        return None
    parameters = parse_qs(parts[2])
    if "tbm" in parameters or parameters.get("udm", ["14"]) != ["14"]:
        return ""
    return parameters.get("q", [""])[0].strip()


def join_entries(entries: Iterable[Entry]) -> list[Search]:
    """Each search with the pages visited soon after it. `entries` come newest first."""
    # Chrome's activity is all browsing, so its visits are no sign of a chosen result.
    ordered = [entry for entry in entries if entry.product != "Chrome"][::-1]
    ordered.sort(key=lambda entry: entry.time)
    searches: list[Search] = []
    latest: dict[str, tuple[Search | None, datetime]] = {}
    for time, product, url, title in ordered:
        search, last_active = latest.get(product, (None, time))
        if time - last_active > _VISIT_FOLLOWS_WITHIN:
            search = None
        if (query := web_query(url)) == "":
            search = None
        elif query and not (search and search.query == query):
            time = time.replace(microsecond=0)  # The HTML form has no finer times.
            search = Search(time=time, engine="google", query=query, results=[], source=SOURCE)
            searches.append(search)
        elif search and not query:
            _add_visit(search, unwrap(url), title)
        latest[product] = (search, time)
    return searches


def without_wording(entries: list[Entry]) -> list[Entry]:
    """Strip the "Visited" that the JSON form puts around each title, in whatever language."""
    visits = [entry for entry in entries if _is_result(unwrap(entry.url))]
    before = after = ""
    if len({address(visit.url).site for visit in visits}) >= _SITES_TO_LEARN_WORDING:
        titles = [visit.title for visit in visits]
        before = _shared_words(titles)
        after = _shared_words([title[::-1] for title in titles])[::-1]
    return [
        entry._replace(title=_VISITED.sub("", entry.title.removeprefix(before).removesuffix(after)))
        for entry in entries
    ]


def _shared_words(titles: list[str]) -> str:
    shared = re.match(r".*\s", os.path.commonprefix(titles))  # noqa: RUF071
    return shared[0] if shared else ""


def _is_result(url: str) -> bool:
    return url.startswith(("http://", "https://")) and not (
        _GOOGLE.match(url) and address(url).site.startswith("google.")
    )


def _add_visit(search: Search, url: str, title: str) -> None:
    results = search.results
    if _is_result(url) and len(results) < MAX_RESULTS and all(url != r.url for r in results):
        results.append(Result(url, "" if title.startswith(("http://", "https://")) else title))
        search.clicks = list(range(len(results)))
