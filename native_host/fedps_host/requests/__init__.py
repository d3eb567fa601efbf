"""What the extension can ask. A request of type "area.verb" is `ROUTES["verb"]` of `area.py`."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

import msgspec

from fedps_host.personalizer import Personalizer
from fedps_protocol.errors import FedpsError

AREAS = (
    "host",
    "search",
    "history",
    "profile",
    "rules",
    "settings",
    "jobs",
    "federation",
    "decoys",
)

Lane = Literal["at_once", "reads", "writes", "slow"]
"""Where a handler runs. Only what a page is waiting for runs at once; each other lane is a
thread that takes its requests in order. Long computation belongs in a child process, because a
busy thread delays ranking."""

Request = TypeVar("Request", bound=msgspec.Struct)


class Empty(msgspec.Struct):
    """A request or reply without fields."""


@dataclass(frozen=True)
class Route(Generic[Request]):
    request: type[Request]
    handle: Callable[[Personalizer, Request], object]
    lane: Lane


def find_route(request_type: str) -> Route[Any]:
    area, _, verb = request_type.partition(".")
    # Importing an area on first use keeps the rest off the way to the first ranking.
    routes: dict[str, Route[Any]] = (
        importlib.import_module(f"{__name__}.{area}").ROUTES if area in AREAS else {}
    )
    if verb not in routes:
        raise FedpsError(f"Unknown request type {request_type[:80]!r}.", code="unknown_request")
    return routes[verb]
