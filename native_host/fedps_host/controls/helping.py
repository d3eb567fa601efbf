"""Is it helping? An estimate from the clicks on interleaved searches."""

from collections.abc import Sequence
from math import lgamma, log
from typing import Literal

import msgspec
import numpy as np

_ERROR_RATE = 0.05
_PRIOR = 5
"""Tunes the interval to be tightest after some tens to hundreds of comparisons."""
_NEGLIGIBLE = 0.1
_CHART_POINTS = 60
_SHARES = np.linspace(0.0005, 0.9995, 1000)


class Point(msgspec.Struct):
    time: int
    share: float
    """Of the comparisons decided by then, those that fedps won."""
    low: float
    high: float


class Helping(msgspec.Struct):
    verdict: Literal["too_early", "helping", "hurting", "no_difference"]
    wins: int
    losses: int
    ties: int
    points: list[Point]


def estimate(verdicts: Sequence[tuple[int, int]]) -> Helping:
    """`verdicts` are (time, 1 or -1 or 0), oldest first."""
    decided = [(time, verdict > 0) for time, verdict in verdicts if verdict]
    if not decided:
        return Helping("too_early", 0, 0, len(verdicts), [])
    wins = np.cumsum([won for _, won in decided]).tolist()
    counts = sorted({*np.linspace(1, len(decided), _CHART_POINTS).round().astype(int).tolist()})
    points = [Point(decided[n - 1][0], wins[n - 1] / n, *interval(wins[n - 1], n)) for n in counts]
    now = points[-1]
    result = Helping(
        "too_early", wins[-1], len(decided) - wins[-1], len(verdicts) - len(decided), points
    )
    if now.low > 0.5:
        result.verdict = "helping"
    elif now.high < 0.5:
        result.verdict = "hurting"
    elif now.low > 0.5 - _NEGLIGIBLE and now.high < 0.5 + _NEGLIGIBLE:
        result.verdict = "no_difference"
    return result


def interval(wins: int, count: int) -> tuple[float, float]:
    """A 95% confidence sequence (Robbins's beta-binomial mixture) for the chance of a win.

    A user looks whenever they like. An ordinary interval would sooner or later show a false
    difference; this one holds at all times at once.
    """
    losses = count - wins
    mixture = _log_beta(wins + _PRIOR, losses + _PRIOR) - _log_beta(_PRIOR, _PRIOR)
    likelihood = wins * np.log(_SHARES) + losses * np.log1p(-_SHARES)
    plausible = [wins / count, *_SHARES[likelihood > mixture + log(_ERROR_RATE)].tolist()]
    return round(min(plausible), 4), round(max(plausible), 4)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
