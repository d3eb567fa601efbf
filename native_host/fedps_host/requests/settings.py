"""The user's choices."""

import msgspec

from fedps_host.controls.settings import Settings, change_settings
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route


class Change(msgspec.Struct):
    changes: dict[str, object]


def get(personalizer: Personalizer, _: Empty) -> Settings:
    return personalizer.settings.get()


def change(personalizer: Personalizer, request: Change) -> Settings:
    return change_settings(personalizer.settings, request.changes)


ROUTES = {"get": Route(Empty, get, "reads"), "change": Route(Change, change, "writes")}
