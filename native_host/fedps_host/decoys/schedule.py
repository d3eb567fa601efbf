"""When each query leaves."""

import math
from random import Random
from typing import NamedTuple

TOGETHER_SPREAD_MS = 120
_FOLLOWING_SECONDS = (2, 90)


class Schedule(NamedTuple):
    """Milliseconds to wait before sending."""

    real: int
    decoys: list[int]


def together(count: int, chance: Random) -> Schedule:
    """Every turn is drawn alike, so that neither order nor gaps tell the real one."""
    turns = chance.sample(range(TOGETHER_SPREAD_MS), count + 1)
    return Schedule(turns[0], turns[1:])


def following(count: int, chance: Random) -> Schedule:
    """For a real query that has already left."""
    low, high = map(math.log, _FOLLOWING_SECONDS)
    return Schedule(0, [round(1000 * math.exp(chance.uniform(low, high))) for _ in range(count)])
