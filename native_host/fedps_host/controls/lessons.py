"""The profile's lessons, read as topics that have names."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fedps_host.profile.attention import outcome
from fedps_host.profile.lesson import Lessons, draw_lesson
from fedps_host.ranking.lexicon import Lexicon, Rows, unit
from fedps_host.ranking.page import Page
from fedps_protocol.weights import Floats

Words = tuple[str, ...]

SAME_TOPIC = 0.5
"""The least cosine between what was opened and a topic that it belongs to."""
_TOPIC_TOKENS = 50


def are_about(lessons: Lessons, topics: Sequence[Words], lexicon: Lexicon) -> NDArray[np.bool_]:
    """Which lessons belong to any of the topics: by a typed word, or by what was opened.

    Words alone define a topic, so it means the same on another computer or with other vectors.
    """
    words, vectors = _encode(tuple(topics), lexicon)
    # In double precision, so that a lesson falls on the same side alone as in a batch.
    near = lessons["interest"].astype(np.float64) @ vectors.T >= SAME_TOPIC
    return np.asarray(near.any(1) | np.isin(lessons["typed"], words).any(1))


def is_about(page: Page, topics: Sequence[Words]) -> bool:
    if not (topics and page.search.clicks):
        return False
    return bool(are_about(draw_lesson(page, outcome(page.search))[None], topics, page.lexicon)[0])


def name_topic(lessons: Lessons, lexicon: Lexicon, limit: int) -> Words:
    """The words that these lessons share and that are nearest to their meaning, best first."""
    counts = Counter(lessons["typed"].ravel().tolist() * 3 + lessons["read"].ravel().tolist())
    names = lexicon.tokenizer.words
    rows = np.array(
        [row for row in counts if 0 < row < len(names) and _is_readable(names[row])], np.int32
    )
    if not len(rows):
        return ()
    centre = unit(lessons["interest"].astype(np.float32).sum(0))
    closeness = np.maximum(lexicon.vectors(rows) @ centre, 0)
    scores = np.array([counts[row] for row in rows.tolist()]) * closeness**2 * lexicon.weights[rows]
    words: list[str] = []
    for place in np.argsort(-scores, kind="stable"):
        if len(words) == limit or scores[place] <= 0.15 * scores.max():
            break
        word = names[rows[place]]
        if not any(word.startswith(other) or other.startswith(word) for other in words):
            words.append(word)
    return tuple(words)


@lru_cache(maxsize=2)
def _encode(topics: tuple[Words, ...], lexicon: Lexicon) -> tuple[Rows, Floats]:
    encoded = [lexicon.encode([" ".join(words)], _TOPIC_TOKENS) for words in topics]
    words = np.concatenate([rows[rows > 0] for rows in encoded])
    return words, np.concatenate([lexicon.pool(rows) for rows in encoded])


def _is_readable(word: str) -> bool:
    return len(word) > 1 and not word.isdigit()
