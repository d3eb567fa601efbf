"""Limits on how often one address or one client may ask."""

import time
from collections import Counter
from collections.abc import Hashable


class MinuteLimit:
    """Counts start again each minute, so memory follows one minute's callers."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._counts: Counter[Hashable] = Counter()
        self._started = time.monotonic()

    def allows(self, caller: Hashable) -> bool:
        if (now := time.monotonic()) - self._started >= 60:
            self._counts, self._started = Counter(), now
        self._counts[caller] += 1
        return self._counts[caller] <= self._per_minute
