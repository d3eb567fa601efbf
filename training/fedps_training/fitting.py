"""Training in one place, for pretraining and as the yardstick for federated training."""

import math
from collections.abc import Sequence
from itertools import pairwise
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


_FROM_SCRATCH = Recipe(3, rates=(0.04, 0.02, 0.004, 0.004), pulls=(5, 30, 10, 30))
_FINE_TUNING = Recipe(7, rates=(0.1, 0.03, 0.0006, 0.0006), pulls=(1, 10, 60, 200))
"""The text layers are held close, or they learn a small log's pages by heart."""

_BATCH_SIZE = 64
_FEWEST_STEPS = 100
_PERIODS = 5
_SHARES = (0, 0.25, 0.5, 0.75, 1)


def fine_tune(model: Model, start: Floats, examples: Sequence[Example], *, seed: int) -> Floats:
    """Move from `start` only as far as helps in periods that training did not see.

    Users of one period search for the same things, so holding out users would reward learning
    those things by heart. Each period is held out in turn, and the changes are averaged.
    """
    ordered = sorted(examples, key=lambda example: example.time)
    ends = [len(ordered) * period // _PERIODS for period in range(_PERIODS + 1)]
    changes, losses = [], np.zeros(len(_SHARES))
    for first, end in pairwise(ends):
        others = ordered[:first] + ordered[end:]
        changes.append(fit(model, start, others, seed=seed + first, recipe=_FINE_TUNING) - start)
        for place, share in enumerate(_SHARES):
            values = start + share * changes[-1]
            losses[place] += sum(model.gradient(values, e)[0] for e in ordered[first:end])
    tuned: Floats = start + _SHARES[losses.argmin()] * np.mean(changes, 0)
    return tuned


def fit(
    model: Model,
    start: Floats,
    examples: Sequence[Example],
    *,
    seed: int,
    recipe: Recipe = _FROM_SCRATCH,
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
