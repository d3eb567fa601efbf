"""MyActivity.json."""

from datetime import UTC, datetime

import msgspec

from fedps_host.imports.activity import Entry, without_wording
from fedps_protocol.errors import FedpsError


class _Detail(msgspec.Struct):
    name: str = ""


class _Activity(msgspec.Struct, rename="camel"):
    time: datetime
    title: str | None = None
    header: str = ""
    title_url: str | None = None
    products: list[str] = []
    details: list[_Detail] = []

    def __post_init__(self) -> None:
        if not 1990 < self.time.year < 2200:
            raise ValueError(f"The year {self.time.year} cannot be right")
        self.time = self.time.replace(tzinfo=self.time.tzinfo or UTC).astimezone(UTC)


def read_json_activity(text: str, name: str) -> list[Entry]:
    try:
        activities = msgspec.json.decode(text, type=list[_Activity])
    except (msgspec.DecodeError, RecursionError) as error:
        raise FedpsError(
            f"{name} is not Google's My Activity: {error}. "
            "A search log holds one JSON object a line, with no list around them."
        ) from error
    return without_wording(
        [
            Entry(
                activity.time,
                next(iter(activity.products), activity.header),
                (activity.title_url or "").strip(),
                (activity.title or "").strip(),
            )
            for activity in activities
            if not any("Google Ads" in detail.name for detail in activity.details)
        ]
    )
