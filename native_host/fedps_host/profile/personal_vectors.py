"""The user's personal word vectors: sparse offsets from the global ones, summed from lessons."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fedps_host.profile.ages import SEASON, YEAR, fade
from fedps_host.profile.habits import estimate_habits
from fedps_host.ranking.lexicon import DIMENSIONS, Rows
from fedps_host.ranking.tokenizer import PADDING
from fedps_protocol.weights import Floats

START_OFFSET = np.dtype([("word", "<i4"), ("offset", "<f2", DIMENSIONS)])
_DOUBT = 1.0
"""As if each word had this many more lessons that said nothing, so one click moves it little."""
_DOUBT_IN_LIKING = 3.0


class WordSums(NamedTuple):
    """Sums over the lessons that hold each word. Entry 0, the padding word, is all zeros."""

    words: Rows
    mass: Floats
    vectors: Floats

    def find(self, words: Rows) -> NDArray[np.intp]:
        """Where each word's sums are, or 0."""
        places = np.searchsorted(self.words, words, side="right") - 1
        found: NDArray[np.intp] = places * (self.words[places] == words)
        return found


class PersonalVectors:
    """Immutable, so one thread can prepare it while another ranks with the last."""

    def __init__(self, lessons: NDArray[np.void], start: NDArray[np.void]) -> None:
        self.times: NDArray[np.int64] = lessons["time"].copy()
        self.queries: Floats = lessons["query"].astype(np.float32)
        self.interests: Floats = lessons["interest"].astype(np.float32)
        self.preferences: Floats = lessons["preference"].astype(np.float32)
        self.habits = estimate_habits(lessons)
        self.newest = int(self.times[-1]) if len(lessons) else -(2**62)
        # Exponential decay factors: sum as of the newest lesson, and fade the sum on reading.
        ages = self.newest - self.times
        steps = self.preferences + 0.5 * self.interests
        season, year = fade(ages, SEASON)[:, None], fade(ages, YEAR)[:, None]
        self._typed = _ByWord(lessons["typed"]).sum(season, steps)
        self._read = _ByWord(lessons["read"]).sum(year)
        telling, surplus = _ByWord(lessons["telling"]), lessons["surplus"] * year
        self._liked, self._told = telling.sum(surplus), telling.sum(abs(surplus))
        self._start = _ByWord(start["word"][:, None]).sum(np.ones(1, np.float32), start["offset"])

    def offsets(self, words: Rows, now: int) -> Floats:
        """What each word's personal vector adds to its global one."""
        places = self._typed.find(words)
        faded = self._fade(now, SEASON)
        scale = faded / (faded * self._typed.mass[places] + _DOUBT)
        offsets = self._typed.vectors[places] * scale.astype(np.float32)[..., None]
        if len(self._start.words) > 1:
            offsets += self._start.vectors[self._start.find(words)]
        return np.asarray(offsets, np.float32)

    def has_offset(self, words: Rows) -> NDArray[np.bool_]:
        known: NDArray[np.bool_] = (self._typed.find(words) + self._start.find(words)) > 0
        return known

    def familiarity(self, words: Rows, now: int) -> Floats:
        """How often each word was in a result that the user opened."""
        counts: Floats = self._read.mass[self._read.find(words)] * self._fade(now, YEAR)
        return counts

    def times_typed(self, words: Rows, now: int) -> Floats:
        counts: Floats = self._typed.mass[self._typed.find(words)] * self._fade(now, SEASON)
        return counts

    def liking(self, words: Rows, now: int) -> Floats:
        """From -1 for a word whose results the user always passes over, to 1."""
        places, faded = self._liked.find(words), self._fade(now, YEAR)
        liking: Floats = self._liked.mass[places] / (
            self._told.mass[places] + _DOUBT_IN_LIKING / faded
        )
        return liking

    def _fade(self, now: int, half_life: int) -> float:
        return float(fade(np.array(now - self.newest), half_life))


class _ByWord:
    """A padded row of words for each lesson, grouped so that each word's entries can be summed."""

    def __init__(self, words: Rows) -> None:
        self._filled = words != PADDING
        # A leading padding entry gives the zeros that unknown words find.
        held, places = np.unique(np.append(PADDING, words[self._filled]), return_inverse=True)
        self._words, self._places = held.astype(np.int32), places[1:]

    def sum(self, weights: Floats, vectors: Floats | None = None) -> WordSums:
        """`weights` is for each lesson or for each of its words, `vectors` for each lesson."""
        weights = np.broadcast_to(weights, self._filled.shape)[self._filled]
        mass = np.bincount(self._places, weights, len(self._words)).astype(np.float32)
        if vectors is None:
            return WordSums(self._words, mass, np.zeros(0, np.float32))
        by_word = np.argsort(self._places, kind="stable")
        starts = np.flatnonzero(np.diff(self._places[by_word], prepend=0))
        lessons = self._filled.nonzero()[0][by_word]
        sums = np.zeros((len(self._words), DIMENSIONS), np.float32)
        sums[1:] = np.add.reduceat(vectors[lessons] * weights[by_word, None], starts)
        return WordSums(self._words, mass, sums)
