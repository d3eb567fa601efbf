"""From scores to an order that departs from the engine's only where that is worth it."""

import numpy as np

from fedps_protocol.weights import Floats

MARGIN = 0.04
"""A result overtakes another only if its chance of being the one wanted is this much higher."""


def cautious_order(scores: Floats, margin: float = MARGIN) -> list[int]:
    """Indexes into `scores`, best first.

    Swaps between near equals help as often as they hurt, and they make the page restless.
    """
    odds = np.exp(scores - scores.max())
    chances = (odds / odds.sum()).tolist()
    waiting = list(range(len(chances)))
    order = []
    while waiting:
        best = max(waiting, key=chances.__getitem__)
        if chances[best] <= margin:
            break
        placed = next(i for i in waiting if chances[i] >= chances[best] - margin)
        waiting.remove(placed)
        order.append(placed)
    return order + waiting
