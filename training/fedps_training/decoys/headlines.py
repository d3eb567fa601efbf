"""The baseline: random phrases that look like pieces of news headlines."""

from functools import cache
from itertools import accumulate, islice
from random import Random

import wordfreq

_STOP_WORDS = 150
_NEWS_WORDS = 8_000
_PATTERNS = {
    "en": (
        "_ _",
        "_ _ _",
        "_ _ in _",
        "_ to _ _",
        "_ of _",
        "new _ _ for _",
        "_ says _ _",
        "_ _ over _ _",
        "why _ _ is _",
    ),
    "zh": ("__", "___", "__的_", "_将__", "_称__", "__ __", "_与__"),
}


def headline(language: str, chance: Random) -> str:
    words, cumulative_weights = _news_words(language)
    return "".join(
        chance.choices(words, cum_weights=cumulative_weights)[0] if sign == "_" else sign
        for sign in chance.choice(_PATTERNS[language])
    )


@cache
def _news_words(language: str) -> tuple[list[str], list[float]]:
    frequencies = wordfreq.get_frequency_dict(language)
    words = [word for word in islice(frequencies, _STOP_WORDS, _NEWS_WORDS) if word.isalpha()]
    return words, list(accumulate(frequencies[word] for word in words))
