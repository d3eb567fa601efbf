"""The dashboard's requests about the federation. Each answers with the new state."""

from pathlib import Path

import msgspec

from fedps_host.federation import background, joining
from fedps_host.federation.summary import Summary, summarize
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route


class Join(msgspec.Struct):
    url: str
    invite: str
    earlier_history: bool


def status(personalizer: Personalizer, _: Empty) -> Summary:
    return summarize(personalizer)


def join(personalizer: Personalizer, request: Join) -> Summary:
    folder = _folder(personalizer)
    joining.join(folder, request.url, request.invite, earlier_history=request.earlier_history)
    background.start(folder)
    return summarize(personalizer)


def leave(personalizer: Personalizer, _: Empty) -> Summary:
    joining.leave(_folder(personalizer))
    return summarize(personalizer)


def _folder(personalizer: Personalizer) -> Path:
    assert personalizer.database.folder is not None
    return personalizer.database.folder


ROUTES = {
    "status": Route(Empty, status, "reads"),
    "join": Route(Join, join, "slow"),
    "leave": Route(Empty, leave, "slow"),
}
