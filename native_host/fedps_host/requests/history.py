"""Reading the history, and forgetting single searches. Larger changes are jobs."""

from typing import Annotated

import msgspec

from fedps_host.controls.browsing import Listing, Place, list_history
from fedps_host.controls.forgetting import Forgotten, Selection, forget
from fedps_host.framing import MAX_REPLY_BYTES
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Route


class List(msgspec.Struct):
    text: Annotated[str, msgspec.Meta(max_length=1000)] = ""
    before: Place | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=200)] = 50


class Forget(msgspec.Struct):
    ids: Annotated[list[str], msgspec.Meta(max_length=200)]


def list_(personalizer: Personalizer, request: List) -> Listing:
    with personalizer.database.reading():
        return list_history(
            personalizer.history, request.text, request.before, request.limit, MAX_REPLY_BYTES / 2
        )


def forget_searches(personalizer: Personalizer, request: Forget) -> Forgotten:
    return forget(personalizer, Selection(ids=request.ids))


ROUTES = {
    "list": Route(List, list_, "reads"),
    "forget": Route(Forget, forget_searches, "writes"),
}
