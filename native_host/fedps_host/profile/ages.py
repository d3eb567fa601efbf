"""Spans of time in milliseconds, and how evidence fades over them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fedps_protocol.weights import Floats

MINUTE = 60_000
DAY = 24 * 60 * MINUTE
SESSION = 30 * MINUTE
"""Searches closer together than this belong to one sitting."""
MONTH = 30 * DAY
SEASON = 120 * DAY
YEAR = 365 * DAY


def fade(ages: NDArray[Any], half_life: float) -> Floats:
    # The floor keeps ancient evidence out of the slow subnormal range.
    faded: Floats = np.exp2(np.maximum(ages.astype(np.float32) * (-1 / half_life), -40))
    return faded
