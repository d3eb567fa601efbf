"""Times as Google writes them for people: "Jan 5, 2024, 3:04:05 PM EST", in any language."""

import re
import time
from datetime import UTC, datetime, timedelta, timezone, tzinfo

import dateparser

_AFTERNOON = re.compile(r"p\.?\s?m\.?|下午|中午|晚上|傍晚|午後|오후", re.IGNORECASE)
_HALF = rf"a\.?\s?m\.?|上午|凌晨|清晨|早上|午前|오전|{_AFTERNOON.pattern}"
_TIME = re.compile(
    rf"""(?P<day>.{{6,40}}?)[,،\s]+(?:(?:at|à|um)\s)?(?P<half_before>{_HALF})?\s?
    (?P<hour>\d\d?)(?:[:.]|시\s)(?P<minute>\d\d?)(?:[:.]|분\s)(?P<second>\d\d?)초?
    (?:\s?(?P<half_after>{_HALF}))?(?:\s(?P<zone>[\w+:−-]{{1,12}}))?""",
    re.VERBOSE | re.IGNORECASE,
)
_CHINA = timezone(timedelta(hours=8))
_INDIA = timezone(timedelta(hours=5, minutes=30))


class DateReader:
    """dateparser takes milliseconds a call, so it reads each day and each zone only once."""

    def __init__(self) -> None:
        self._days: dict[str, datetime | None] = {}
        self._zones: dict[str, tzinfo | None] = {}

    def read(self, written: str) -> datetime | None:
        if not (parts := _TIME.fullmatch(written)):
            return None
        day, zone = parts["day"], (parts["zone"] or "").replace("−", "-")
        if day not in self._days:
            self._days[day] = _read_day(day)
        if zone not in self._zones:
            self._zones[zone] = _read_zone(zone, in_chinese="年" in day)
        hour, minute, second = map(int, parts.group("hour", "minute", "second"))
        if half := parts["half_before"] or parts["half_after"]:
            hour = hour % 12 + 12 * bool(_AFTERNOON.fullmatch(half))
        date, offset = self._days[day], self._zones[zone]
        if not (date and offset) or hour > 23 or minute > 59 or second > 59:
            return None
        return date.replace(hour=hour, minute=minute, second=second, tzinfo=offset).astimezone(UTC)


def _read_day(day: str) -> datetime | None:
    # Where Google writes the month first, it writes its name, so digits are never ambiguous.
    order = "YMD" if day[:4].isdigit() else "DMY"
    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    try:
        date: datetime | None = dateparser.parse(day, settings=settings)
    except (ValueError, OverflowError):
        return None
    return date if date and 1990 < date.year < 2200 else None


def _read_zone(zone: str, *, in_chinese: bool) -> tzinfo | None:
    """Some abbreviations name several zones. This computer's own is then the likeliest."""
    if not zone:
        return UTC
    if zone == "CST" and in_chinese:
        return _CHINA
    if zone in time.tzname:
        west = time.timezone if zone == time.tzname[0] else time.altzone
        return timezone(timedelta(seconds=-west))
    if zone == "IST":
        return _INDIA
    noon = dateparser.parse(f"2020-01-01 12:00:00 {zone}", languages=["en"])
    return noon.tzinfo if noon else None
