"""Times as people type them on the command line."""

import re
from datetime import datetime, timedelta

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_AGE = re.compile(r"(\d+) ?(m|min|minute|h|hour|d|day|w|week)s?(?: ago)?")
_DAYS = {"today": 0, "yesterday": 1}


def moment(typed: str) -> datetime:
    """Only forms with one meaning, since a misread time would forget the wrong searches."""
    text, now = typed.strip().lower(), datetime.now()
    try:
        if age := _AGE.fullmatch(text):
            return now.astimezone() - timedelta(**{_UNITS[age[2][0]]: int(age[1])})
        if text in _DAYS:
            text = str(now.date() - timedelta(days=_DAYS[text]))
        time = datetime.fromisoformat(text.upper())
        return time if time.tzinfo else time.astimezone()
    except (ValueError, OverflowError, OSError):
        raise ValueError(
            f"{typed!r} is not a time like 2026-03-01, 2026-03-01T09:00, today, 2h or 7d."
        ) from None
