"""What an attacker can work out about each query. Every array is by burst, query and clue."""

from collections import Counter

import numpy as np

from fedps_host.ranking.lexicon import QUERY_TOKENS
from fedps_protocol.weights import Floats
from fedps_training.decoys.traffic import Indexes, Traffic

_NEAREST = 5


def shape_clues(traffic: Traffic) -> Floats:
    """Length, signs, how rare the words are and how well they go together."""
    lexicon, rows = traffic.lexicon, []
    for burst, vectors in zip(traffic.bursts, traffic.vectors, strict=True):
        lengths = np.array([len(text) for text in burst.texts])
        for text, vector in zip(burst.texts, vectors, strict=True):
            tokens = lexicon.encode([text], QUERY_TOKENS)[0]
            weights, words = lexicon.weights[tokens], lexicon.vectors(tokens)
            rows.append(
                [
                    len(text),
                    len(text.split()),
                    len(tokens),
                    sum(map(str.isdigit, text)),
                    sum(map(str.isupper, text)),
                    sum(not sign.isalnum() and sign != " " for sign in text),
                    (tokens >= len(lexicon.tokenizer.words)).sum(),
                    weights.min(),
                    weights.mean(),
                    weights.max(),
                    (words @ words.T).mean(),
                    # Decoys are modelled on the real query, which may leave it in their middle.
                    np.abs(lengths - len(text)).mean(),
                    (vectors @ vector).mean(),
                ]
            )
    return np.array(rows, np.float32).reshape(*traffic.shape, -1)


def structure_clues(traffic: Traffic) -> Floats:
    """Repeats, refinements and likeness to the person's other bursts, earlier and later."""
    return np.concatenate([_structure(traffic, bursts) for bursts in traffic.by_person()])


def timing_clues(traffic: Traffic) -> Floats:
    times = np.array([burst.milliseconds for burst in traffic.bursts], np.float32)
    places = np.broadcast_to(np.arange(traffic.shape[1]), times.shape)
    gaps = np.diff(times, prepend=times[:, :1]), np.diff(times, append=times[:, -1:])
    return np.stack([places, times, *gaps], axis=-1).astype(np.float32)


def _structure(traffic: Traffic, bursts: Indexes) -> Floats:
    texts = [[text.lower() for text in traffic.bursts[burst].texts] for burst in bursts]
    encode = traffic.lexicon.tokenizer.encode
    words = [[frozenset(encode(text, QUERY_TOKENS)) for text in burst] for burst in texts]
    repeats = Counter(text for burst in texts for text in burst)
    uses = Counter(word for burst in words for word in frozenset().union(*burst))
    vectors = traffic.vectors[bursts]
    rows = []
    for turn, burst in enumerate(words):
        likeness = (vectors @ vectors[turn].T).max(axis=1)
        likeness[turn] = 0
        nearest = np.sort(likeness, axis=0)[-_NEAREST:]
        for place, own in enumerate(burst):
            counts = [uses[word] for word in own - frozenset.intersection(*burst)] or [0]
            row = [repeats[texts[turn][place]], min(counts), max(counts), np.mean(counts)]
            row += [nearest[-1, place], nearest[:, place].mean(), likeness[:, place].mean()]
            for other in (turn - 1, turn + 1):
                if not 0 <= other < len(words):
                    row += [0] * 4
                    continue
                row += [
                    max(len(own & theirs) / max(1, len(own | theirs)) for theirs in words[other]),
                    any(own < theirs or theirs < own for theirs in words[other]),
                    any(text in texts[turn][place] for text in texts[other]),
                    likeness[other, place],
                ]
            rows.append(row)
    return np.array(rows, np.float32).reshape(len(bursts), traffic.shape[1], -1)
