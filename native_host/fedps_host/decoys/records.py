"""What comes of asking for a query's decoys."""

import msgspec

from fedps_protocol.errors import FedpsError


class CannotImitateError(FedpsError):
    """Its code says why: "language", "too_long" or "no_words"."""


class Decoy(msgspec.Struct, array_like=True):
    text: str
    stand_ins: dict[str, str]
    """The phrasebook entry that took the place of each real word."""


class DecoySet(msgspec.Struct, array_like=True):
    query: str
    language: str
    topic: int
    """The phrasebook topic that the real query counts under."""
    decoys: list[Decoy]
    """One for each persona, in their order."""
