"""How well each result matches the user's personal vectors."""

from typing import NamedTuple

import numpy as np

from fedps_host.profile.ages import MONTH, SESSION, YEAR, fade
from fedps_host.profile.personal_vectors import PersonalVectors
from fedps_host.ranking.page import Page
from fedps_protocol.weights import Floats

_VIEWS = ("session", "recent", "lasting", "related")
_NEARNESS = {"same_topic": 0.4, "same_subject": 0.7}
"""The cosine from which a past click starts to count as near a result in each sense."""
_NEAR_FROM = np.array(list(_NEARNESS.values()), np.float32)[:, None, None]
_NEAR_RAMP = 0.2
TOPIC_FEATURES = (
    *(f"{view}_interest" for view in _VIEWS),
    *(f"{view}_preference" for view in _VIEWS),
    "typed_words",
    "familiar_words",
    "frequent_words",
    "searched_words",
    "liked_words",
    *(f"{span}_{nearness}" for span in ("recent", "lasting") for nearness in _NEARNESS),
    "recent_sense",
    "lasting_sense",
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

    # Means blur a user with many interests, so also count the past clicks near each result.
    closeness = results @ personal.interests.T
    near = _ramp(closeness, _NEAR_FROM, _NEAR_FROM + _NEAR_RAMP)
    clicks_near = (
        (near @ np.array([recent, lasting]).T).transpose(2, 0, 1).reshape(-1, len(results))
    )
    # Flat at first, so that one stray click counts for little.
    support = 0.5 * np.log1p(np.square(clicks_near / 1.5))
    # Three or four words settle a query's meaning, whatever else the user cares about.
    may_be_ambiguous = _ramp(query_weights.sum(), 3.0, 2.0)
    senses = may_be_ambiguous * _sense_fit(closeness, views[1:3])
    columns = np.vstack([4 * matches, _word_features(page, personal), support, 2 * senses]).T
    lent = preferences[-1] + 0.5 * interests[-1]
    return Topics(columns - columns.mean(0), own + lent)


def _word_features(page: Page, personal: PersonalVectors) -> Floats:
    """A row for each of the features named after words, from the very words of each result."""
    words = page.result_words
    weights = page.lexicon.weights[words]
    length = weights.sum(1)
    read = personal.familiarity(words, page.time)
    familiar = np.vecdot(weights, np.array([np.minimum(2 * read, 1), np.log1p(read)]))
    typed = np.log1p(personal.times_typed(words, page.time)) * ~page.query_places.any(1)
    singled_out = np.vecdot(weights, np.array([typed, 2 * personal.liking(words, page.time)]))
    return np.vstack([2 * familiar / (length + 3), singled_out / np.sqrt(length + 3)])


def _sense_fit(closeness: Floats, views: Floats) -> Floats:
    """For each view: 1 for the user's sense and 0 for the others, or zeros if there is just one.

    Two senses take several clicks and a wide gap, with some results foreign to the user.
    Differences within one topic are mostly noise.
    """
    certainty = views.sum(1, keepdims=True)
    # A cubic mean, so that the user's other interests do not drown the one that matches.
    alike = np.maximum(closeness, 0)
    cosines = np.cbrt(views @ (alike * alike * alike).T / (certainty + 1e-6))
    # One odd result, such as an image box without text, is not a second sense.
    lowest = np.sort(cosines)[:, [len(closeness) // 5]]
    spread = cosines.max(1, keepdims=True) - lowest
    strength = _ramp(certainty, 0.4, 0.7) * _ramp(spread, 0.18, 0.26) * _ramp(lowest, 0.34, 0.25)
    return strength * _ramp((cosines - lowest) / (spread + 1e-6), 0.25, 0.65)


def _ramp(values: Floats | np.floating, none_at: float | Floats, full_at: float | Floats) -> Floats:
    ramp: Floats = np.minimum(np.maximum((values - none_at) / (full_at - none_at), 0), 1)
    return ramp
