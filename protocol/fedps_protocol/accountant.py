"""Privacy accounting in zero-concentrated differential privacy, where costs simply add."""

import math
from functools import lru_cache

import numpy as np

DEFAULT_EPSILON = 8.0
DELTA = 1e-6
DAY = 86400.0
WINDOW_DAYS = 90

_ORDERS = 1 + np.geomspace(1e-3, 1e4, 2000)
# Canonne, Kamath and Steinke (2020): what turns a Rényi bound of each order into (ε, δ).
_CONVERSION = np.log1p(-1 / _ORDERS) - np.log(DELTA * _ORDERS) / (_ORDERS - 1)


def upload_cost(noise_multiplier: float) -> float:
    """The ρ of one sum whose noise is `noise_multiplier` times the clipping bound."""
    variance = noise_multiplier**2
    return 0.5 / variance if variance else math.inf


@lru_cache(maxsize=256)
def epsilon(cost: float) -> float:
    """The ε, at `DELTA`, of uploads whose costs add up to `cost`."""
    return max(0.0, float(np.min(cost * _ORDERS + _CONVERSION))) if cost else 0.0


@lru_cache(maxsize=16)
def affordable_cost(budget: float) -> float:
    """The largest total cost whose ε is within `budget`."""
    return float(np.max((budget - _CONVERSION) / _ORDERS))


def noise_multiplier(budget: float, uploads: int) -> float:
    """The least noise, rounded up to three decimals, at which `uploads` fit `budget`."""
    return math.ceil(1000 * math.sqrt(uploads / (2 * affordable_cost(budget)))) / 1000
