"""Requests about the host itself."""

import msgspec

from fedps_host import __version__
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route

PROTOCOL = 1


class Hello(msgspec.Struct):
    protocol: int
    version: str
    data_folder: str
    notices: list[str]


def hello(personalizer: Personalizer, _: Empty) -> Hello:
    personalizer.model.load_scoring_graph()
    return Hello(PROTOCOL, __version__, str(personalizer.database.folder), personalizer.notices())


ROUTES = {"hello": Route(Empty, hello, "at_once")}
