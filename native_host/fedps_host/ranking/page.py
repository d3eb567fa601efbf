"""A search read with the frozen word table: what both ranking and learning start from."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fedps_host.history.links import address
from fedps_host.history.records import Search
from fedps_host.profile.keys import query_key, result_keys
from fedps_host.ranking.lexicon import QUERY_TOKENS, RESULT_TOKENS, Lexicon, Rows
from fedps_protocol.weights import Floats


class Page:
    def __init__(self, search: Search, lexicon: Lexicon) -> None:
        self.search = search
        self.lexicon = lexicon
        self.time = search.milliseconds
        self.query_key = query_key(search.query)
        self.addresses = [address(result.url) for result in search.results]
        self.keys = [
            result_keys(where, result.title)
            for where, result in zip(self.addresses, search.results, strict=True)
        ]

    @cached_property
    def query_words(self) -> Rows:
        words: Rows = self.lexicon.encode([self.search.query], QUERY_TOKENS)[0]
        return words

    @cached_property
    def result_words(self) -> Rows:
        texts = [f"{result.title} {result.snippet}" for result in self.search.results]
        return self.lexicon.encode(texts, RESULT_TOKENS)

    @cached_property
    def query_places(self) -> NDArray[np.bool_]:
        """For each result and query word, where among the result's words that one stands."""
        places: NDArray[np.bool_] = self.result_words[:, None] == self.query_words[:, None]
        return places

    @cached_property
    def query_vector(self) -> Floats:
        vector: Floats = self.lexicon.pool(self.query_words[None])[0]
        return vector

    @cached_property
    def result_vectors(self) -> Floats:
        return self.lexicon.pool(self.result_words)
