"""What the clicks of one search mean, given where each result was shown."""

from typing import NamedTuple

import numpy as np

from fedps_host.history.records import Search
from fedps_protocol.weights import Floats

POSITION_BIAS = 0.8
"""Position alone draws clicks in proportion to 1 / position to this power."""
_USUAL_EXPECTATION = 0.2


class Outcome(NamedTuple):
    """Each array has one entry per result, in the engine's order."""

    opened: Floats
    expected: Floats
    """The clicks that the position alone would have drawn. Only the surplus shows a taste."""
    skipped: Floats
    """How surely the user looked at the result and left it."""


def shown_positions(search: Search) -> Floats:
    """From 0 at the top. Hidden results are infinitely far down."""
    positions = np.full(len(search.results), np.inf, np.float32)
    positions[search.shown] = np.arange(len(search.shown))
    return positions


def outcome(search: Search) -> Outcome:
    opened = np.zeros(len(search.results), np.float32)
    opened[search.clicks or []] = 1
    if search.source:
        return Outcome(opened, opened * _USUAL_EXPECTATION, np.zeros_like(opened))
    positions = shown_positions(search)
    pull = (1 + positions) ** -POSITION_BIAS
    expected = np.minimum(pull * (opened.sum() / pull.sum()), 1)
    # Everything above the lowest click was passed over; attention fades quickly below it.
    lowest = positions[(opened > 0) & (pull > 0)].max(initial=-1)
    looked = 0.5 ** np.maximum(positions - lowest, 0)
    return Outcome(opened, expected, looked * (1 - opened))
