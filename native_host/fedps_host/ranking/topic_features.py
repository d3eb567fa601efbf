"""How well each result matches the user's personal vectors."""

from typing import NamedTuple

import numpy as np

from fedps_host.profile.ages import MONTH, SESSION, YEAR, fade
from fedps_host.profile.personal_vectors import PersonalVectors
from fedps_host.ranking.page import Page
from fedps_protocol.weights import Floats

_VIEWS = ("session", "recent", "lasting", "related")
TOPIC_FEATURES = (
    *(f"{view}_interest" for view in _VIEWS),
    *(f"{view}_preference" for view in _VIEWS),
    "typed_words",
    "familiar_words",
    "near_recent",
    "near_lasting",
    "like_opened",
)
_UNRELATED = 0.3
"""A past query less like this one than that gets no attention at all."""
_DOUBT = 2.0


class Topics(NamedTuple):
    features: Floats
    """A row for each result, with the columns `TOPIC_FEATURES`."""
    query_offsets: Floats
    """For each query word, its own offset plus what related searches lend it."""


def topic_features(page: Page, personal: PersonalVectors) -> Topics:
    results = page.result_vectors
    age = page.time - personal.times
    recent, lasting = fade(age, MONTH), fade(age, YEAR)
    related = np.maximum(personal.queries @ page.query_vector - _UNRELATED, 0) / (1 - _UNRELATED)
    views = np.array([age <= SESSION, recent, lasting, 2 * related * lasting], np.float32)
    views /= views.sum(1, keepdims=True) + _DOUBT
    interests, preferences = views @ personal.interests, views @ personal.preferences

    own = personal.offsets(page.query_words, page.time)
    query_weights = page.lexicon.weights[page.query_words]
    typed = query_weights @ own / (query_weights.sum() + 1e-6)
    matches = np.vstack([interests, preferences, typed]) @ results.T

    weights = page.lexicon.weights[page.result_words]
    counts = personal.familiarity(page.result_words, page.time)
    familiar = np.vecdot(weights, np.log1p(counts)) / (weights.sum(1) + 3)

    # Means blur a user with many interests, so also count the past clicks near each result.
    closeness = personal.interests @ results.T
    near = np.square(np.maximum(closeness - 0.2, 0))
    alike = np.square(np.square(near))
    columns = np.vstack(
        [
            4 * matches,
            2 * familiar,
            np.log1p(2 * (recent @ near)),
            np.log1p(2 * (lasting @ near)),
            np.log1p(8 * (lasting @ alike)),
        ]
    ).T
    lent = preferences[-1] + 0.5 * interests[-1]
    return Topics(columns - columns.mean(0), own + lent)
