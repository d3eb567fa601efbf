"""A start for the personal vectors, from word2vec on the user's own history."""

import numpy as np
from gensim.models import Word2Vec

from fedps_host.personalizer import Personalizer
from fedps_host.profile.personal_vectors import START_OFFSET
from fedps_host.ranking.lexicon import DIMENSIONS, QUERY_TOKENS, RESULT_TOKENS, unit

_MAX_WORDS = 5000
_MIN_COUNT = 2
_SHARE = 0.5
"""How far a word moves from its global vector toward the trained one."""


def start_from_own_log(personalizer: Personalizer) -> int:
    """Store the start, and return how many words it holds."""
    # One transaction, so that a search forgotten meanwhile cannot come back in the start.
    with personalizer.database.writing():
        personalizer.prepare()
        lexicon = personalizer.model.lexicon
        encode = lexicon.tokenizer.encode
        sentences = [
            [str(row) for row in encode(search.query, QUERY_TOKENS) + encode(text, RESULT_TOKENS)]
            for _, search in personalizer.history.between()
            for click in search.clicks or []
            for text in [f"{search.results[click].title} {search.results[click].snippet}"]
        ]
        model = Word2Vec(
            vector_size=DIMENSIONS,
            sg=1,
            window=10,
            min_count=_MIN_COUNT,
            max_final_vocab=_MAX_WORDS,
            workers=1,
        )
        model.build_vocab(sentences)
        start = np.zeros(len(model.wv), START_OFFSET)
        if len(start):
            start["word"] = [int(row) for row in model.wv.index_to_key]
            # Starting both layers from the global vectors keeps the result in their space.
            shared = lexicon.vectors(start["word"])
            model.wv.vectors[:] = model.syn1neg[:] = shared
            model.train(sentences, total_examples=len(sentences), epochs=5)
            start["offset"] = _SHARE * (unit(model.wv.vectors) - shared)
        personalizer.profile.start_from(start)
    return len(start)
