"""What the word table says about a phrase."""

import math
from functools import lru_cache

import numpy as np

from fedps_host.decoys.phrasebook import load_phrasebook
from fedps_host.ranking.lexicon import QUERY_TOKENS, Lexicon, unit
from fedps_protocol.weights import Floats

_UNKNOWN_RARITY = 7.0
_TOPIC_TOKENS = 300


def rarity(lexicon: Lexicon, text: str) -> float:
    """Of the rarest word, in natural-log units of frequency: 0 for "the", 6 for "sourdough"."""
    known = len(lexicon.tokenizer.words)
    rarities = (
        -math.log(1.001 - lexicon.weights[row]) if row < known else _UNKNOWN_RARITY
        for row in lexicon.tokenizer.encode(text, QUERY_TOKENS)
    )
    return max([0.01, *rarities])


def likeness(lexicon: Lexicon, texts: list[str], other: str) -> Floats:
    vectors = lexicon.pool(lexicon.encode([other, *texts], QUERY_TOKENS))
    return np.asarray(vectors[1:] @ vectors[0])


def nearest_topic(lexicon: Lexicon, text: str, language: str) -> int:
    vector = lexicon.pool(lexicon.encode([text], QUERY_TOKENS))[0]
    return int(np.argmax(_topic_vectors(lexicon, language) @ vector))


@lru_cache(maxsize=2)
def _topic_vectors(lexicon: Lexicon, language: str) -> Floats:
    texts = [" ".join(topic.subjects) for topic in load_phrasebook(language).topics]
    vectors = lexicon.pool(lexicon.encode(texts, _TOPIC_TOKENS))
    return unit(vectors - vectors.mean(axis=0))
