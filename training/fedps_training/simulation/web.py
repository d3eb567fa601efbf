"""Sites that hold the documents, and an engine that ranks them the same for everyone."""

import zlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fedps_host.history.records import Result
from fedps_training.simulation.corpus import Document

Indexes = NDArray[np.intp]

LIST_LENGTH = 10
LARGE_SITES = 40
_SITES_PER_FIELD = 30
_UNDERSTOOD_QUERIES = 0.6
"""The share of queries for which the engine lists only pages on the right topic."""
_LARGEST_TERM = 600
"""A word in more documents than this is too vague to be typed alone."""
_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]


class Web:
    def __init__(self, documents: Sequence[Document], seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        self.documents = documents
        self.topics = np.unique([d.topic for d in documents], return_inverse=True)[1]
        self.fields = np.unique([d.field for d in documents], return_inverse=True)[1]
        self.quality = rng.standard_normal(len(documents))
        """How good a page is to everyone. The engine knows it only roughly."""
        on_large_site = rng.random(len(documents)) < 0.5
        self.sites: Indexes = np.where(
            on_large_site,
            _zipf(rng, LARGE_SITES, len(documents)),
            LARGE_SITES
            + self.fields * _SITES_PER_FIELD
            + _zipf(rng, _SITES_PER_FIELD, len(documents)),
        )
        self.by_topic = _group(self.topics)
        postings = defaultdict(list)
        for number, document in enumerate(documents):
            for term in document.terms:
                postings[term].append(number)
        self._postings = {term: np.array(numbers) for term, numbers in postings.items()}

    def terms(self, document: int) -> list[str]:
        """The words that would find `document`, the most natural first."""
        terms = self.documents[document].terms
        usable = [term for term in terms if 4 <= len(self._postings[term]) <= _LARGEST_TERM]
        return usable or list(terms[:1])

    def retrieve(self, terms: Sequence[str], goal: int, rng: np.random.Generator) -> Indexes:
        """The engine's list. It changes a little between two searches for the same words."""
        found, matches = np.unique(
            np.concatenate([self._postings[term] for term in terms]), return_counts=True
        )
        stable = np.random.default_rng(zlib.crc32(terms[0].encode()))
        if len(found) < LIST_LENGTH or stable.random() < _UNDERSTOOD_QUERIES:
            on_topic = self.by_topic[self.topics[goal]]
            matches = np.isin(on_topic, found) * 0.5 + (on_topic == goal) * 0.25
            found = on_topic
        error = stable.normal(0, 0.5, len(found)) + rng.normal(0, 0.15, len(found))
        return found[np.argsort(-(2 * matches + self.quality[found] + error))[:LIST_LENGTH]]

    def retrieve_senses(self, goal: int, term: str, rng: np.random.Generator) -> Indexes:
        """The list for a word with several meanings: some pages on each, the goal's among them."""
        homonyms = self._postings[term]
        homonyms = homonyms[self.fields[homonyms] != self.fields[goal]]
        others = rng.choice(homonyms if len(homonyms) else len(self.documents), rng.integers(1, 4))
        pages = [
            rng.permutation(self.by_topic[self.topics[sense]])[:5] for sense in (goal, *others)
        ]
        # The engine favours the popular meaning, which need not be the one wanted.
        popularity = np.concatenate([np.full(len(p), rng.normal(0, 0.6)) for p in pages])
        found, first = np.unique(np.concatenate(pages), return_index=True)
        merit = popularity[first] + self.quality[found]
        return found[np.argsort(-merit)[:LIST_LENGTH]]

    def result(self, document: int, heading: str = "") -> Result:
        title, snippet, *_ = self.documents[document]
        title = f"{heading} {title}".strip()
        site = self.site_name(int(self.sites[document]))
        return Result(f"https://{site}.example/s{self.fields[document]}/{document}", title, snippet)

    @staticmethod
    def site_name(site: int) -> str:
        base = len(_SYLLABLES)
        return "".join(_SYLLABLES[site // base**place % base] for place in range(3))


def _zipf(rng: np.random.Generator, choices: int, count: int) -> Indexes:
    odds = 1 / np.arange(2, choices + 2)
    return rng.choice(choices, count, p=odds / odds.sum())


def _group(labels: Indexes) -> list[Indexes]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
