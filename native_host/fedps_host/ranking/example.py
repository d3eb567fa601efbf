"""A search together with the profile as it stood before it: all that the model reads."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fedps_host.profile.ages import SESSION
from fedps_host.profile.attention import outcome, shown_positions
from fedps_host.profile.habits import HABITS
from fedps_host.profile.store import Profile
from fedps_host.ranking.click_features import PAGE_FEATURES, SITE_FEATURES, click_features
from fedps_host.ranking.lexicon import Rows
from fedps_host.ranking.page import Page
from fedps_host.ranking.relevance_features import RELEVANCE_FEATURES, relevance_features
from fedps_host.ranking.topic_features import TOPIC_FEATURES, topic_features
from fedps_protocol.weights import Floats

FEATURES = (*PAGE_FEATURES, *SITE_FEATURES, *TOPIC_FEATURES, *RELEVANCE_FEATURES)
CONTEXT = (*HABITS, "in_session", "known_results", "ambiguity")
TEXT_SCORES = ("global", "personal", "global_attended", "personal_attended", "intent")


@dataclass(frozen=True, slots=True)
class Target:
    clicks: Floats
    positions: Floats
    """Where each result was shown."""
    next_query_words: Rows | None
    """The query that followed in the same sitting."""


@dataclass(frozen=True, slots=True)
class Example:
    time: int
    query_words: Rows
    query_offsets: Floats
    result_words: Rows
    offset_places: NDArray[np.bool_]
    """Which of `result_words` have a personal offset."""
    result_offsets: Floats
    features: Floats
    context: Floats
    ranks: Floats
    text_trust: Floats
    """A factor for each of `TEXT_SCORES`. It grows from zero with the history."""
    target: Target | None = None

    @property
    def is_personal(self) -> bool:
        """Whether the user has ever opened a result. Until then, the engine's order stands."""
        return bool(self.context[0] > 0)


def build_example(page: Page, profile: Profile) -> Example:
    """Reads neither the clicks nor the order of `page`, which needs at least one result."""
    personal = profile.vectors(page.time)
    topics = topic_features(page, personal)
    relevance = relevance_features(page)
    query_leads = relevance[:, RELEVANCE_FEATURES.index("query_leads")]
    clicks = click_features(page, profile.sightings, personal.times, query_leads)
    features = np.hstack([clicks, topics.features, relevance], dtype=np.float32)
    known_results = np.log1p(clicks[:, PAGE_FEATURES.index("opened_before")].sum()) / 2
    # Other users' click entropy is out of reach; how far the results diverge stands in for it.
    ambiguity = 4 * (0.8 - np.linalg.norm(page.result_vectors.mean(0)))
    in_session = page.time - personal.newest <= SESSION
    places = personal.has_offset(page.result_words)
    lessons = len(personal.times)
    first_rank = page.search.first_rank
    return Example(
        time=page.time,
        query_words=page.query_words,
        query_offsets=topics.query_offsets,
        result_words=page.result_words,
        offset_places=places,
        result_offsets=personal.offsets(page.result_words[places], page.time),
        features=features,
        context=np.array([*personal.habits, in_session, known_results, ambiguity], np.float32),
        ranks=np.arange(first_rank, first_rank + len(features), dtype=np.float32),
        text_trust=np.full(len(TEXT_SCORES), lessons / (lessons + 3), np.float32),
    )


def can_teach(page: Page) -> bool:
    """Whether the search shows one result preferred to another."""
    search = page.search
    return not search.source and 0 < len(set(search.clicks or [])) < len(search.shown)


def with_target(example: Example, page: Page, following: Page | None) -> Example:
    """Add what the user did with `page`, and what they searched for next."""
    reformulated = following is not None and following.time - page.time <= SESSION
    target = Target(
        clicks=outcome(page.search).opened,
        positions=shown_positions(page.search) + page.search.first_rank,
        next_query_words=following.query_words if following and reformulated else None,
    )
    return replace(example, target=target)
