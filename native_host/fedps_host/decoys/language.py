"""Whether a query is in a language that decoys can imitate."""

import re
from functools import cache

from fedps_host.decoys.phrasebook import WORDS_FOLDER
from fedps_host.ranking.tokenizer import Tokenizer

MARKERS_FILE = WORDS_FOLDER / "language-markers.txt"
"""Two lines: words that suggest English, and words that suggest another language."""

HAN = "\u3400-\u9fff"
_HAN_RUN = re.compile(f"[{HAN}]+")
_WORD = re.compile(rf"[^\W\d_{HAN}]+")
_IS_LATIN = re.compile("[a-z\u00df-\u024f\u1e00-\u1eff]+").fullmatch


def detect_language(query: str, tokenizer: Tokenizer) -> str | None:
    """Returns "en", "zh" for Simplified Chinese, or None. `query` is in lower case."""
    words = _WORD.findall(query)
    if not all(map(_IS_LATIN, words)):
        return None
    if runs := _HAN_RUN.findall(query):
        return "zh" if all(tokenizer.runs(run) == [run] for run in runs) else None
    english, other = _markers()
    against = sum(word in other or not word.isascii() for word in words)
    return "en" if against <= sum(word in english for word in words) else None


@cache
def _markers() -> list[frozenset[str]]:
    lines = MARKERS_FILE.read_text(encoding="utf-8").splitlines()
    return [frozenset(line.split()) for line in lines]
