"""Requests from a result page."""

import msgspec
from msgspec.structs import replace

from fedps_host.history.links import unwrap
from fedps_host.history.records import Search
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route


class AboutSearch(msgspec.Struct):
    search: Search


class Ranking(msgspec.Struct):
    order: list[int]
    blocked: list[int]


def rank(personalizer: Personalizer, request: AboutSearch) -> Ranking:
    return Ranking(personalizer.rank(request.search), [])


def record(personalizer: Personalizer, request: AboutSearch) -> Empty:
    results = [replace(result, url=unwrap(result.url)) for result in request.search.results]
    personalizer.record(replace(request.search, results=results))
    return Empty()


ROUTES = {
    "rank": Route(AboutSearch, rank, "at_once"),
    "record": Route(AboutSearch, record, "writes"),
}
