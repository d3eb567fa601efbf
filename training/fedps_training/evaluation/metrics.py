"""Ranking metrics, and paired bootstrap intervals over users."""

from collections.abc import Collection, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
_RESAMPLES = 2000
_TIE = 1e-9


class Gain(msgspec.Struct):
    """A mean difference in average precision, with its 95% interval."""

    mean: float
    low: float
    high: float


class Summary(msgspec.Struct):
    searches: int
    map: float
    mrr: float
    p_at_1: float
    better: int
    worse: int
    gain: Gain
    """Over the engine's order, as are `better` and `worse`."""


def measure(order: Sequence[int], clicks: Collection[int]) -> tuple[float, float, float]:
    """Average precision, reciprocal rank and precision at 1 of a list with a click."""
    ranks = [rank for rank, result in enumerate(order, 1) if result in clicks]
    precision = sum(found / rank for found, rank in enumerate(ranks, 1)) / len(ranks)
    return precision, 1 / ranks[0], float(ranks[0] == 1)


def paired_gain(differences: Values, users: NDArray[np.str_]) -> Gain:
    """Resamples whole users, because one user's searches are not independent."""
    _, owner = np.unique(users, return_inverse=True)
    sums, counts = np.bincount(owner, differences), np.bincount(owner)
    rng = np.random.default_rng(0)
    drawn = (rng.integers(len(sums), size=len(sums)) for _ in range(_RESAMPLES))
    low, high = np.percentile([sums[d].sum() / counts[d].sum() for d in drawn], [2.5, 97.5])
    return Gain(float(differences.mean()), float(low), float(high))


def summarize(measured: Values, engine: Values, users: NDArray[np.str_]) -> Summary | None:
    """Both arrays have a row of `measure` for each search."""
    if not len(measured):
        return None
    mean_precision, reciprocal_rank, at_one = measured.mean(0).tolist()
    differences = measured[:, 0] - engine[:, 0]
    return Summary(
        searches=len(measured),
        map=mean_precision,
        mrr=reciprocal_rank,
        p_at_1=at_one,
        better=int((differences > _TIE).sum()),
        worse=int((differences < -_TIE).sum()),
        gain=paired_gain(differences, users),
    )
