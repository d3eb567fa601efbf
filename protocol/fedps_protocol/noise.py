"""Discrete Gaussian noise, drawn from a stream of random bytes."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

RandomBytes = Callable[[int], bytes]
"""`os.urandom` on a host; a seeded generator in a simulation."""

TAIL_DEVIATIONS = 10
"""Beyond this, a Gaussian has less mass than 64 random bits can express."""


def discrete_gaussian(deviation: float, size: int, random_bytes: RandomBytes) -> NDArray[np.int64]:
    """Draw integers k with probability proportional to exp(-k² / 2 deviation²)."""
    if deviation == 0:
        return np.zeros(size, np.int64)
    bits = np.frombuffer(random_bytes(8 * size), "<u8")
    tails = _tails(deviation)
    magnitudes = len(tails) - np.searchsorted(tails, bits >> np.uint64(1), side="right")
    noise: NDArray[np.int64] = np.where(bits & np.uint64(1), magnitudes, -magnitudes)
    return noise


@lru_cache(maxsize=4)
def _tails(deviation: float) -> NDArray[np.uint64]:
    """2⁶³ P(|k| ≥ m), from the largest m down to 1. Summing from the far end keeps it precise."""
    magnitudes = np.arange(int(TAIL_DEVIATIONS * deviation) + 1, 0, -1)
    mass = np.cumsum(2 * np.exp(-0.5 * (magnitudes / deviation) ** 2))
    tails: NDArray[np.uint64] = (mass / (mass[-1] + 1) * 2.0**63).astype(np.uint64)
    return tails
