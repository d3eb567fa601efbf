"""The user's choices about decoys."""

from typing import Annotated

import msgspec

from fedps_host.decoys.personas import MAX_PERSONAS

MAX_DAILY_CAP = 1000


class DecoySettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = False
    """Only the user's yes turns this on."""
    count: Annotated[int, msgspec.Meta(ge=1, le=MAX_PERSONAS)] = 3
    """Decoys for each real query."""
    daily_cap: Annotated[int, msgspec.Meta(ge=1, le=MAX_DAILY_CAP)] = 150
