"""Decoys. The host words, counts and lists them; the extension sends them."""

from typing import Annotated

import msgspec

from fedps_host.decoys.dispatcher import Dispatcher, Plan, Status
from fedps_host.decoys.store import SentDecoy
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route

_Engine = Annotated[str, msgspec.Meta(max_length=100)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Query(msgspec.Struct):
    query: str
    engine: _Engine
    together: bool = False
    """The real query has not left yet."""


class Verdict(msgspec.Struct):
    refusal: str | None


class Release(msgspec.Struct):
    number: _Count
    index: _Count


class Released(msgspec.Struct):
    allowed: bool


class Rest(msgspec.Struct):
    engine: _Engine


class Change(msgspec.Struct):
    changes: dict[str, object]


class Listing(msgspec.Struct):
    offset: _Count = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=500)] = 50


class Listed(msgspec.Struct):
    decoys: list[SentDecoy]


def status(personalizer: Personalizer, _: Empty) -> Status:
    return Dispatcher(personalizer).status()


def change(personalizer: Personalizer, request: Change) -> Status:
    Dispatcher(personalizer).change(request.changes)
    return status(personalizer, Empty())


def check(personalizer: Personalizer, request: Query) -> Verdict:
    return Verdict(Dispatcher(personalizer).check(request.query, request.engine))


def plan(personalizer: Personalizer, request: Query) -> Plan:
    return Dispatcher(personalizer).plan(request.query, request.engine, together=request.together)


def release(personalizer: Personalizer, request: Release) -> Released:
    return Released(Dispatcher(personalizer).release(request.number, request.index))


def rest(personalizer: Personalizer, request: Rest) -> Status:
    Dispatcher(personalizer).rest(request.engine)
    return status(personalizer, Empty())


def list_sent(personalizer: Personalizer, request: Listing) -> Listed:
    store = Dispatcher(personalizer).store
    return Listed(list(store.sent(offset=request.offset, limit=request.limit)))


ROUTES = {
    "status": Route(Empty, status, "reads"),
    "change": Route(Change, change, "writes"),
    "check": Route(Query, check, "reads"),
    "plan": Route(Query, plan, "writes"),
    "release": Route(Release, release, "writes"),
    "rest": Route(Rest, rest, "writes"),
    "list": Route(Listing, list_sent, "reads"),
}
