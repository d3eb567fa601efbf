"""Whether new weights may rank: not if they are clearly worse on the user's own recent searches."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_protocol.weights import Floats

RECENT_EXAMPLES = 100
_FEWEST_EXAMPLES = 3
_STANDARD_ERRORS = 2
# Clicks were made on the current order, which flatters it.
_TOLERANCE = 0.02

Precisions = NDArray[np.float64]


def precisions(model: Model, values: Floats | None, examples: Sequence[Example]) -> Precisions:
    """Each example's average precision under `values`, or in the engine's order for None."""
    found = np.zeros(len(examples))
    for index, example in enumerate(examples):
        assert example.target is not None
        clicks = example.target.clicks
        ranks = 1 + np.flatnonzero(
            clicks if values is None else clicks[model.order(values, example)]
        )
        found[index] = np.sum(np.arange(1, len(ranks) + 1) / ranks) / max(len(ranks), 1)
    return found


def clearly_worse(candidate: Precisions, baseline: Precisions) -> bool:
    if len(change := candidate - baseline) < _FEWEST_EXAMPLES:
        return False
    error = change.std(ddof=1) / math.sqrt(len(change))
    return bool(change.mean() + _STANDARD_ERRORS * error < -_TOLERANCE)


def may_rank(
    model: Model, candidate: Floats, baselines: Sequence[Floats], examples: Sequence[Example]
) -> bool:
    with np.errstate(all="ignore"):
        if not all(np.isfinite(model.score(candidate, e)).all() for e in examples[-5:]):
            return False
    found = precisions(model, candidate, examples)
    return not any(clearly_worse(found, precisions(model, b, examples)) for b in baselines)
