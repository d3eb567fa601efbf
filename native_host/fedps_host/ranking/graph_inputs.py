"""An example as the named arrays that the graphs take."""

import numpy as np

from fedps_host.ranking.example import Example
from fedps_host.ranking.lexicon import DIMENSIONS, Lexicon, Rows
from fedps_protocol.weights import Floats

INTENT_STEPS = 8
"""The GRU is unrolled, and reads so many words from the end of a query."""
_HIDDEN_POSITION = 1000


def scoring_inputs(values: Floats, example: Example, lexicon: Lexicon) -> dict[str, Floats]:
    results = lexicon.vectors(example.result_words)
    result_offsets = np.zeros_like(results)
    result_offsets[example.offset_places] = example.result_offsets
    intent_words, intent_offsets = _ending(example.query_words, example.query_offsets)
    return {
        "weights": values,
        "query": lexicon.vectors(example.query_words),
        "query_offsets": example.query_offsets,
        "query_salience": lexicon.weights[example.query_words],
        "results": results,
        "result_offsets": result_offsets,
        "result_salience": lexicon.weights[example.result_words],
        "intent_words": lexicon.vectors(intent_words),
        "intent_offsets": intent_offsets,
        "intent_mask": np.sign(intent_words, dtype=np.float32),
        "features": example.features,
        "context": example.context,
        "ranks": example.ranks,
        "text_trust": example.text_trust,
    }


def gradient_inputs(values: Floats, example: Example, lexicon: Lexicon) -> dict[str, Floats]:
    target = example.target
    assert target, "only an example with a target can be trained on"
    following = target.next_query_words
    next_words, _ = _ending(np.zeros(0, np.int32) if following is None else following, None)
    return scoring_inputs(values, example, lexicon) | {
        "clicks": target.clicks,
        "shown": np.isfinite(target.positions).astype(np.float32),
        "positions": np.minimum(target.positions, example.ranks[0] + _HIDDEN_POSITION),
        "next_words": lexicon.vectors(next_words),
        "next_mask": np.sign(next_words, dtype=np.float32),
    }


def _ending(words: Rows, offsets: Floats | None) -> tuple[Rows, Floats]:
    """The last `INTENT_STEPS` words and their offsets, padded."""
    count = min(len(words), INTENT_STEPS)
    padded_words = np.zeros(INTENT_STEPS, np.int32)
    padded_offsets = np.zeros((INTENT_STEPS, DIMENSIONS), np.float32)
    padded_words[:count] = words[-INTENT_STEPS:]
    if offsets is not None:
        padded_offsets[:count] = offsets[-INTENT_STEPS:]
    return padded_words, padded_offsets
