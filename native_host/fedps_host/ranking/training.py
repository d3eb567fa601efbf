"""Mini-batch SGD on the gradient graph."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_protocol.weights import Floats

_MAX_GRADIENT_NORM = 5.0
"""One odd search must not throw the weights far."""


def train(
    model: Model,
    values: Floats,
    examples: Sequence[Example],
    *,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    trainable: NDArray[np.bool_] | None = None,
    rng: np.random.Generator,
) -> Floats:
    """New values, of which only the `trainable` ones differ."""
    values = values.copy()
    for batch in batches(examples, epochs=epochs, batch_size=batch_size, rng=rng):
        values -= learning_rate * batch_gradient(model, values, batch, trainable)
    return values


def batches(
    examples: Sequence[Example], *, epochs: int, batch_size: int, rng: np.random.Generator
) -> Iterator[list[Example]]:
    for _ in range(epochs):
        shuffled = rng.permutation(len(examples))
        for start in range(0, len(examples), batch_size):
            yield [examples[i] for i in shuffled[start : start + batch_size]]


def batch_gradient(
    model: Model, values: Floats, batch: Sequence[Example], trainable: NDArray[np.bool_] | None
) -> Floats:
    total = np.zeros_like(values)
    for example in batch:
        total += model.gradient(values, example)[1]
    if trainable is not None:
        total *= trainable
    total /= max(len(batch), float(np.linalg.norm(total)) / _MAX_GRADIENT_NORM)
    return total
