"""A search, as the log format and the extension describe it."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import msgspec

MAX_RESULTS = 500

_Index = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]


class Result(msgspec.Struct, frozen=True):
    url: str
    title: str = ""
    snippet: str = ""


class Search(msgspec.Struct, kw_only=True, omit_defaults=True):
    id: str | None = None
    user: str | int | None = None
    time: datetime | None = None
    engine: str | None = None
    query: str
    results: Annotated[list[Result], msgspec.Meta(max_length=MAX_RESULTS)]
    """In the engine's order."""
    order: list[_Index] | None = None
    """What the user saw, top first. It leaves out hidden results."""
    clicks: list[_Index] | None = None
    first_rank: _Index = 0
    """How many results came on earlier pages."""
    source: str | None = None
    """Names an import whose results are only its clicks, and so show no ranks or skips."""
    teams: Annotated[list[Literal[-1, 0, 1]], msgspec.Meta(max_length=MAX_RESULTS)] | None = None
    """If two rankings were interleaved, who placed each result: 1 fedps, -1 the engine, 0 both."""

    def __post_init__(self) -> None:
        for field, indexes in (("order", self.order), ("clicks", self.clicks)):
            if indexes and max(indexes) >= len(self.results):
                raise ValueError(
                    f"`{field}` holds index {max(indexes)}, "
                    f"but there are only {len(self.results)} results"
                )
        if self.order and len(set(self.order)) < len(self.order):
            raise ValueError("`order` names a result twice")
        if self.time and self.time.tzinfo is None:
            self.time = self.time.replace(tzinfo=UTC)

    @property
    def shown(self) -> list[int]:
        return self.order or list(range(len(self.results)))

    @property
    def opened(self) -> list[Result]:
        return [self.results[index] for index in dict.fromkeys(self.clicks or [])]

    @property
    def verdict(self) -> int | None:
        """Which team of an interleaving drew more clicks, 0 for a tie, or None without either."""
        if not (self.teams and self.clicks):
            return None
        lead = sum(team for index, team in enumerate(self.teams) if index in self.clicks)
        return (lead > 0) - (lead < 0)

    @property
    def milliseconds(self) -> int:
        """When the search was made. One without a time is being made now."""
        return to_milliseconds(self.time or datetime.now(UTC))


def to_milliseconds(time: datetime) -> int:
    return round(time.timestamp() * 1000)
