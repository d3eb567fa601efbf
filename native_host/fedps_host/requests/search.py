"""Requests from a result page."""

import msgspec

from fedps_host.controls.arrangement import arrange_page
from fedps_host.controls.recording import record_page
from fedps_host.history.records import Search
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route


class AboutSearch(msgspec.Struct):
    search: Search


class Ranking(msgspec.Struct):
    order: list[int]
    blocked: list[int]


def rank(personalizer: Personalizer, request: AboutSearch) -> Ranking:
    arrangement = arrange_page(personalizer, request.search)
    return Ranking(arrangement.order, arrangement.blocked)


def record(personalizer: Personalizer, request: AboutSearch) -> Empty:
    record_page(personalizer, request.search)
    return Empty()


ROUTES = {
    "rank": Route(AboutSearch, rank, "at_once"),
    "record": Route(AboutSearch, record, "writes"),
}
