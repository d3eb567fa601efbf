"""What a federation learns from simulated users who differ from the pretraining ones."""

import math
from collections.abc import Sequence
from functools import lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import stats

from fedps_host.federation.adoption import precisions
from fedps_host.personalizer import Personalizer
from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_protocol.weights import Floats
from fedps_training.federated.cluster import Cluster
from fedps_training.simulation import Habits, Sources, Web, load_corpus, simulate_user

Scores = NDArray[np.float64]
"""Each test user's MAP."""

WORKPLACE = Habits(
    position_bias=(0.0, 0.5),
    trust_in_quality=(0.0, 0.3),
    interest_strength=(0.0, 1.5),
    intent_strength=(1.5, 3.0),
    favourite_sites=(3, 8),
    site_strength=(2.5, 4.5),
    reread_strength=(0.5, 3.0),
    skipped_strength=(-2.0, -0.8),
    reformulation=(0.4, 0.8),
)
"""People at work: loyal to a few sites, driven by the task at hand, reopening what they just
read, and poorly served by the engine's order."""


class Gain(msgspec.Struct):
    """A difference in MAP on users who took no part, with a 95% interval."""

    mean: float
    low: float
    high: float


def simulate_histories(
    cluster: Cluster, seeds: range, searches: int, sources: Sources
) -> list[list[Example]]:
    return cluster.map(_history, seeds, searches, sources)


def score_users(
    cluster: Cluster, values: Floats | None, histories: Sequence[Sequence[Example]]
) -> Scores:
    return np.array(cluster.map(_score, [history for history in histories if history], values))


def gain(runs: Sequence[Scores], baseline: Scores | Sequence[Scores]) -> Gain:
    """The interval covers both the choice of test users and, given several runs, their chance."""
    changes = np.array(runs) - np.array(baseline)
    margins = [
        stats.t.ppf(0.975, len(means) - 1) * stats.sem(means)
        for means in (changes.mean(0), changes.mean(1))
        if len(means) > 1
    ]
    mean, margin = float(changes.mean()), math.hypot(*margins)
    return Gain(mean, mean - margin, mean + margin)


def _history(model: Model, seed: int, searches: int, sources: Sources) -> list[Example]:
    host = Personalizer(None, model)
    host.import_searches(simulate_user(_web(sources), WORKPLACE, seed, searches))
    examples = host.examples()
    host.database.close()
    return examples


def _score(model: Model, history: Sequence[Example], values: Floats | None) -> float:
    return float(precisions(model, values, history).mean())


@lru_cache(maxsize=1)
def _web(sources: Sources) -> Web:
    return Web(load_corpus(sources))
