"""How much of a profile built from the mixed stream is the user's."""

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from fedps_training.decoys.traffic import Indexes, Traffic

TOP_INTERESTS = 5
_INTERESTS = 100
_FEWEST_BURSTS = 20


class Profiler:
    """An interest is a cluster of everyone's queries, so the generator's topics play no part."""

    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        vectors = traffic.vectors.reshape(len(traffic.texts), -1)
        clusters = KMeans(min(_INTERESTS, len(set(traffic.texts)) // 4), n_init=1, random_state=0)
        self._interest: Indexes = clusters.fit_predict(vectors).reshape(traffic.shape)

    def recovered(self, counted: NDArray[np.bool_]) -> float | None:
        """The share of the top interests among `counted` queries that are also the user's top."""
        shares = []
        for bursts in self._traffic.by_person():
            if len(bursts) >= _FEWEST_BURSTS:
                interests = self._interest[bursts]
                found = _top(interests[counted[bursts]])
                shares.append(np.isin(found, _top(interests[self._traffic.is_real[bursts]])).mean())
        return float(np.mean(shares)) if shares else None


def _top(interests: Indexes) -> Indexes:
    names, counts = np.unique(interests, return_counts=True)
    return names[np.argsort(-counts, kind="stable")[:TOP_INTERESTS]]
