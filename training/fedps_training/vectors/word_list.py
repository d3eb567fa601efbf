"""Which words the shipped table holds, and how common each is."""

import gzip
from collections.abc import Sequence
from importlib.resources import files
from itertools import islice

import msgspec
import wordfreq

from fedps_host.ranking.tokenizer import IS_UNSPACED, Tokenizer, Vocabulary

WORDS_PER_LANGUAGE = {
    "en": 60_000,
    "zh": 40_000,
    **dict.fromkeys(["de", "ja", "ru"], 12_000),
    **dict.fromkeys(["ar", "es", "fr", "it", "ko", "pt"], 9_000),
    **dict.fromkeys(["fa", "hi", "id", "nl", "pl", "tr", "uk", "vi"], 4_000),
}
# "die" is a stop word in German only, and most Latin-script searches are not German.
_SHARED_SPELLING_DISCOUNT = 0.15


def chinese_folding() -> Vocabulary:
    """A vocabulary with no words yet that reads Traditional Chinese as Simplified."""
    packed = (files("wordfreq") / "data" / "_chinese_mapping.msgpack.gz").read_bytes()
    mapping = msgspec.msgpack.decode(gzip.decompress(packed), type=dict[int, str])
    return Vocabulary([""], "".join(map(chr, mapping)), "".join(mapping.values()))


def common_words() -> dict[str, float]:
    """Each word as the tokenizer spells it, with its share of running text."""
    runs = Tokenizer(chinese_folding()).runs
    frequencies: dict[str, float] = {}
    for language, count in WORDS_PER_LANGUAGE.items():
        listed = wordfreq.get_frequency_dict(language)
        words = list(islice(listed, count))
        if language == "zh":
            words += [word for word in listed if len(word) == 1 and IS_UNSPACED(word)]
        for word in words:
            spelled = runs(word)
            if len(spelled) != 1 or any(character.isdigit() for character in word):
                continue
            discount = _SHARED_SPELLING_DISCOUNT if language != "en" and word.isascii() else 1
            frequencies[spelled[0]] = max(frequencies.get(spelled[0], 0), listed[word] * discount)
    return frequencies


def estimate_frequencies(words: Sequence[str]) -> dict[str, float]:
    """Shares of text for `words`, which come commonest first.

    General frequencies are used where known: in a small corpus every word looks like a stop word.
    Other words follow Zipf's law, trusted as far as the vocabulary is large.
    """
    known = common_words()
    zipf = 0.1 * min(1, len(words) / 50_000)
    return {word: known.get(word, zipf / rank) for rank, word in enumerate(words, 1)}
