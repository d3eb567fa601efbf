"""The user's choices, shared by every browser and the command line."""

import time
from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec.structs import replace

from fedps_host.controls.sites import parse_site
from fedps_host.history.records import Search
from fedps_host.history.text import plain
from fedps_host.profile.ages import DAY
from fedps_host.storage.document import Document
from fedps_protocol.errors import FedpsError

_List = Annotated[
    tuple[Annotated[str, msgspec.Meta(max_length=300)], ...], msgspec.Meta(max_length=2000)
]


class Settings(msgspec.Struct, frozen=True):
    paused: bool = False
    engines_off: _List = ()
    strength: Annotated[float, msgspec.Meta(ge=0, le=2)] = 1.0
    """How much the history counts against the engine's order. At 0 only site rules apply."""
    compare: bool = True
    """Whether a few searches interleave both orders, to measure which is better."""
    retention_days: Annotated[int, msgspec.Meta(ge=1, le=36_500)] | None = None
    never_words: _List = ()
    never_sites: _List = ()

    def is_on_for(self, search: Search) -> bool:
        return not self.paused and search.engine not in self.engines_off

    def keep_from(self) -> int | None:
        """Searches before this time have expired. It moves once a day, so they go in batches."""
        if self.retention_days is None:
            return None
        return (int(time.time() * 1000) // DAY - self.retention_days) * DAY


def change_settings(stored: Document[Settings], changes: Mapping[str, object]) -> Settings:
    return stored.update(lambda settings: changed(settings, changes))


def changed(settings: Settings, changes: Mapping[str, object]) -> Settings:
    """`settings` with `changes` checked and tidied. Numbers and switches may come as text."""
    if unknown := changes.keys() - set(Settings.__struct_fields__):
        names = ", ".join(Settings.__struct_fields__)
        raise FedpsError(f"There is no setting {min(unknown)[:80]!r}. There are: {names}.")
    try:
        new = msgspec.convert(
            msgspec.structs.asdict(settings) | {**changes}, Settings, strict=False
        )
    except msgspec.ValidationError as error:
        raise FedpsError(f"Bad setting: {error}.") from error
    return replace(
        new,
        engines_off=tuple(sorted({*map(plain, new.engines_off)} - {""})),
        never_words=tuple(sorted({*map(plain, new.never_words)} - {""})),
        never_sites=tuple(sorted({parse_site(site) for site in new.never_sites if site.strip()})),
    )
