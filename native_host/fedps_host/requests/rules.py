"""Site rules, one at a time. Whole lists are jobs."""

from typing import Annotated

import msgspec

from fedps_host.controls.rules import Action, Rule, Rules
from fedps_host.controls.sites import parse_site
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route


class List(msgspec.Struct):
    text: Annotated[str, msgspec.Meta(max_length=1000)] = ""
    offset: Annotated[int, msgspec.Meta(ge=0, le=2**53)] = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=100)] = 100


class Listing(msgspec.Struct):
    rules: list[Rule]
    total: int


class Set(msgspec.Struct):
    pattern: str
    action: Action | None
    """None removes the rule."""


class SetSite(msgspec.Struct):
    url: str
    action: Action | None


def list_(personalizer: Personalizer, request: List) -> Listing:
    rules = Rules(personalizer.database)
    with personalizer.database.reading():
        found = list(rules.listed(request.text, request.limit, request.offset))
        return Listing(found, rules.count(request.text))


def set_(personalizer: Personalizer, request: Set) -> Empty:
    rules = Rules(personalizer.database)
    if request.action:
        rules.add([Rule(request.pattern, request.action)])
    else:
        rules.remove(request.pattern)
    return Empty()


def set_site(personalizer: Personalizer, request: SetSite) -> Empty:
    return set_(personalizer, Set(parse_site(request.url), request.action))


def clear(personalizer: Personalizer, _: Empty) -> Empty:
    Rules(personalizer.database).clear()
    return Empty()


ROUTES = {
    "list": Route(List, list_, "reads"),
    "set": Route(Set, set_, "writes"),
    "set_site": Route(SetSite, set_site, "writes"),
    "clear": Route(Empty, clear, "writes"),
}
