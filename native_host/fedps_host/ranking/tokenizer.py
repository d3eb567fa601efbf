"""Text to rows of the word table, by longest match against a plain list of words."""

import re
import unicodedata
import zlib
from collections.abc import Iterator

import msgspec

from fedps_host.ranking.word_index import WordIndex

PADDING = 0
SPARE_ROWS = 4096
"""Rows after the listed words. Unknown words hash into them, so a rare name matches itself."""

# Thai, kana, Han and Hangul: scripts in which spaces do not separate all words.
UNSPACED = "\u0e01-\u0e4e\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
# Python's \w leaves out the combining marks that Indic scripts write vowels with.
RUN = re.compile(rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]+|[\u0900-\u0963\u0966-\u0dff]+)+")
IS_UNSPACED = re.compile(f"[{UNSPACED}]").match

_ASCII_RUN = re.compile("[a-z0-9]+")
_LONGEST_UNSPACED_WORD = 6
_LONGEST_PART = 16
_SHORTEST_PART = 4
_CHARACTERS_PER_TOKEN = 12


class Vocabulary(msgspec.Struct, frozen=True):
    words: list[str]
    """Row by row, starting with an empty word for padding."""
    variants: str = ""
    standards: str = ""
    """Characters that replace those of `variants`: Simplified for Traditional Chinese."""


class Tokenizer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.words = WordIndex(vocabulary.words)
        self._standards = str.maketrans(vocabulary.variants, vocabulary.standards)

    def runs(self, text: str) -> list[str]:
        """Normalize `text` and cut it at spaces, punctuation and changes of script."""
        if text.isascii():
            return _ASCII_RUN.findall(text.lower())
        runs = RUN.findall(unicodedata.normalize("NFKC", text).casefold())
        return [run if run.isascii() else run.translate(self._standards) for run in runs]

    def encode(self, text: str, limit: int) -> list[int]:
        """The rows of the first `limit` tokens of `text`."""
        rows: list[int] = []
        find = self.words.find
        for run in self.runs(text[: limit * _CHARACTERS_PER_TOKEN]):
            if row := find(run):
                rows.append(row)
            else:
                rows += self._split_unspaced(run) if IS_UNSPACED(run) else self._split_word(run)
            if len(rows) >= limit:
                break
        return rows[:limit]

    def _split_unspaced(self, run: str) -> Iterator[int]:
        find, start = self.words.find, 0
        while start < len(run):
            end = min(start + _LONGEST_UNSPACED_WORD, len(run))
            while not (row := find(run[start:end])) and end > start + 1:
                end -= 1
            yield row or self._spare_row(run[start])
            start = end

    def _split_word(self, word: str) -> list[int]:
        """A listed stem or compound if it covers most of `word`, or else a spare row."""
        find, rows, start = self.words.find, [], 0
        while word.isalpha() and len(word) - start >= _SHORTEST_PART:
            end = min(start + _LONGEST_PART, len(word))
            while not (row := find(word[start:end])) and end > start + _SHORTEST_PART:
                end -= 1
            if not row:
                break
            rows.append(row)
            start = end
        return rows if start >= 0.7 * len(word) else [self._spare_row(word)]

    def _spare_row(self, word: str) -> int:
        return len(self.words) + zlib.crc32(word.encode()) % SPARE_ROWS
