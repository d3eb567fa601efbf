"""When each query leaves."""

import math
from random import Random
from typing import NamedTuple

TOGETHER_SPREAD_MS = 90
_FOLLOWING_SECONDS = (2, 90)


class Schedule(NamedTuple):
    """Milliseconds to wait before sending."""

    real: int
    decoys: list[int]


def together(count: int, chance: Random) -> Schedule:
    """Evenly spaced turns, dealt at random, so that neither order nor gaps tell the real one."""
    turns = [turn * TOGETHER_SPREAD_MS // count for turn in range(count + 1)]
    chance.shuffle(turns)
    return Schedule(turns[0], turns[1:])


def following(count: int, chance: Random) -> Schedule:
    """For a real query that has already left."""
    low, high = map(math.log, _FOLLOWING_SECONDS)
    return Schedule(0, [round(1000 * math.exp(chance.uniform(low, high))) for _ in range(count)])
