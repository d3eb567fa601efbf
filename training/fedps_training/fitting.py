"""Training in one place, for pretraining and as the yardstick for federated training."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fedps_host.commands.output import progress
from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_host.ranking.training import batch_gradient, batches
from fedps_protocol.weights import GROUPS, Floats


class Recipe(NamedTuple):
    """Rates and pulls are given for each of `GROUPS`."""

    epochs: int
    rates: tuple[float, ...]
    pulls: tuple[float, ...]
    """The precision of a Gaussian prior around the start: a small log moves the weights less."""


FROM_SCRATCH = Recipe(3, rates=(0.04, 0.02, 0.004, 0.004), pulls=(5, 30, 10, 30))
FINE_TUNING = Recipe(6, rates=(0.02, 0.01, 0.001, 0.001), pulls=(5, 30, 60, 200))
"""Held closer, or the text layers learn a small log's pages by heart."""

_BATCH_SIZE = 64
_FEWEST_STEPS = 100


def fit(
    model: Model,
    start: Floats,
    examples: Sequence[Example],
    *,
    seed: int,
    recipe: Recipe = FINE_TUNING,
    trainable: NDArray[np.bool_] | None = None,
) -> Floats:
    """Adam on the host's own gradient graph, with a rate that falls to zero."""
    if not examples:
        return start
    layout, epochs = model.manifest.layout, recipe.epochs
    groups = np.repeat([GROUPS.index(t.group) for t in layout], [t.size for t in layout])
    rates, pulls = np.array([recipe.rates, recipe.pulls], np.float32)[:, groups]
    batch_size = max(1, min(_BATCH_SIZE, epochs * len(examples) // _FEWEST_STEPS))
    steps = epochs * math.ceil(len(examples) / batch_size)
    stream = batches(
        examples, epochs=epochs, batch_size=batch_size, rng=np.random.default_rng(seed)
    )
    values, mean, square = start.copy(), np.zeros_like(start), np.zeros_like(start)
    for step, batch in enumerate(progress(stream, "Training", steps), 1):
        gradient = batch_gradient(model, values, batch, trainable)
        gradient += pulls / len(examples) * (values - start)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient * gradient - square)
        direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-4)
        values -= rates * (1 - step / steps) * direction
    return values
