"""Training in one place, for pretraining and as the yardstick for federated training."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fedps_host.commands.output import progress
from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_host.ranking.training import batch_gradient, batches
from fedps_protocol.weights import Floats, Group

_LEARNING_RATES: dict[Group, float] = {"mix": 0.04, "features": 0.02, "text": 0.004, "words": 0.004}
_PULLS: dict[Group, float] = {"mix": 5, "features": 30, "text": 10, "words": 30}
"""The precision of a Gaussian prior around the start: a small log moves the weights less."""
_EPOCHS = 6
_BATCH_SIZE = 64
_FEWEST_STEPS = 100


def fit(
    model: Model,
    start: Floats,
    examples: Sequence[Example],
    *,
    seed: int,
    epochs: int = _EPOCHS,
    trainable: NDArray[np.bool_] | None = None,
) -> Floats:
    """Adam on the host's own gradient graph, with a rate that falls to zero."""
    if not examples:
        return start
    layout = model.manifest.layout
    rates, pulls = (
        np.repeat([table[t.group] for t in layout], [t.size for t in layout]).astype(np.float32)
        for table in (_LEARNING_RATES, _PULLS)
    )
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
