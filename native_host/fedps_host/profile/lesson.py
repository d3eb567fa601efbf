"""What one search with clicks contributes to the personal vectors.

A lesson depends on its own search and the frozen word table alone. The profile is a sum of
lessons, so removing one is exact, and so is reading the profile as of any earlier time.
"""

import numpy as np
from numpy.typing import NDArray

from fedps_host.profile.attention import Outcome
from fedps_host.ranking.lexicon import DIMENSIONS, Rows, unit
from fedps_host.ranking.page import Page
from fedps_protocol.weights import Floats

_TYPED_WORDS = 6
_READ_WORDS = 32
_TELLING_WORDS = 32
_RESULTS = 10
_STOP_WORD_WEIGHT = 0.3
"""Words that weigh less never enter the personal vocabulary."""

LESSON = np.dtype(
    [
        ("time", "<i8"),
        ("query", "<f2", DIMENSIONS),
        # What the opened results are about.
        ("interest", "<f2", DIMENSIONS),
        # What set them apart from the rest of the list.
        ("preference", "<f2", DIMENSIONS),
        ("typed", "<i4", _TYPED_WORDS),
        ("read", "<i4", _READ_WORDS),
        # The words whose results drew most, or fewest, clicks beyond what position explains.
        ("telling", "<i4", _TELLING_WORDS),
        ("surplus", "<f2", _TELLING_WORDS),
        # Whether the engine's top result alone was opened; -1 if ranks are unknown.
        ("took_top", "i1"),
        # The opened and the most prominent results, from which habits are estimated.
        ("pages", "<u4", _RESULTS),
        ("sites", "<u4", _RESULTS),
        ("opened", "<f2", _RESULTS),
        ("expected", "<f2", _RESULTS),
    ]
)
Lessons = NDArray[np.void]


def draw_lesson(page: Page, outcome: Outcome) -> NDArray[np.void]:
    opened, expected, _ = outcome
    lesson = np.zeros((), LESSON)
    lesson["time"] = page.time
    lesson["query"] = page.query_vector
    lesson["interest"] = unit(opened @ page.result_vectors + 0.25 * page.query_vector)
    weights = page.lexicon.weights
    _fill(lesson["typed"], _content_words(page.query_words, weights))
    # Read across the opened results, so that each one's title comes before any snippet.
    _fill(lesson["read"], _content_words(page.result_words[opened > 0].T.ravel(), weights))
    if page.search.source:
        lesson["took_top"] = -1
    else:
        # The gradient of the clicks' likelihood under position bias, with respect to the query
        # vector. For a user who clicks by position alone it averages zero.
        lesson["preference"] = (opened - expected) @ page.result_vectors / opened.sum()
        lesson["took_top"] = opened[0] == opened.sum()
        telling, surplus = _telling_words(page.result_words, opened - expected, weights)
        _fill(lesson["telling"], telling.tolist())
        _fill(lesson["surplus"], surplus.tolist())
    kept = np.argsort(-2 * opened - expected, kind="stable")[:_RESULTS]
    _fill(lesson["pages"], [page.keys[i].page & 0xFFFFFFFF for i in kept])
    _fill(lesson["sites"], [page.keys[i].site & 0xFFFFFFFF for i in kept])
    _fill(lesson["opened"], opened[kept].tolist())
    _fill(lesson["expected"], expected[kept].tolist())
    return lesson


def _telling_words(texts: Rows, surplus: Floats, weights: Floats) -> tuple[Rows, Floats]:
    """Each word with the sum of `surplus` over the texts that have it, the largest first."""
    texts = np.sort(texts)
    counted = (np.diff(texts, prepend=-1) > 0) & (weights[texts] >= _STOP_WORD_WEIGHT)
    words, places = np.unique(texts[counted], return_inverse=True)
    sums = np.bincount(places, surplus[counted.nonzero()[0]]).astype(np.float32)
    largest = np.argsort(-abs(sums) * weights[words], kind="stable")[:_TELLING_WORDS]
    return words[largest], sums[largest]


def _content_words(words: Rows, weights: Floats) -> list[int]:
    return list(dict.fromkeys(words[weights[words] >= _STOP_WORD_WEIGHT].tolist()))


def _fill(field: NDArray[np.generic], values: list[int] | list[float]) -> None:
    field[: len(values)] = values[: len(field)]
