"""What is remembered about a query's decoys."""

import msgspec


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
