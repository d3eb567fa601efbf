"""A vocabulary in a few flat arrays: a list and a dict of its strings take five times the room."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

_BUCKET_BITS = 17
_BUCKETS = 1 << _BUCKET_BITS
_SHIFT = 64 - _BUCKET_BITS


class WordIndex:
    """Words by row, and rows by a word's 64-bit hash, which holds for this process only."""

    def __init__(self, words: Sequence[str]) -> None:
        self._text = "".join(words)
        lengths = np.fromiter(map(len, words), np.int32, len(words))
        self._starts = np.append(0, lengths).cumsum(dtype=np.int32).data
        # Python hashes a string's raw bytes, which "of" shares with "景". Their lengths differ.
        hashes = np.fromiter(map(hash, words), np.int64, len(words)) ^ lengths
        rows = hashes.argsort()
        # A last entry for the padding row ends the search for any hash above all others.
        self._hashes = np.append(hashes[rows], np.iinfo(np.int64).max).data
        self._rows = np.append(rows, 0).astype(np.int32).data
        sizes = np.bincount((hashes >> _SHIFT) + _BUCKETS // 2, minlength=_BUCKETS)
        self._buckets = np.append(0, sizes).cumsum(dtype=np.int32).data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, row: int) -> str:
        return self._text[self._starts[row] : self._starts[row + 1]]

    def find(self, word: str) -> int:
        """The word's row, or 0 if it is not listed."""
        wanted, hashes, buckets = hash(word) ^ len(word), self._hashes, self._buckets
        bucket = (wanted >> _SHIFT) + _BUCKETS // 2
        place = bisect_left(hashes, wanted, buckets[bucket], buckets[bucket + 1])
        return self._rows[place] if hashes[place] == wanted else 0
