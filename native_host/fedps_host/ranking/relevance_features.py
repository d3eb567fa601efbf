"""What the query and the list say by themselves, whoever is searching."""

import numpy as np

from fedps_host.profile.keys import letters
from fedps_host.ranking.page import Page
from fedps_protocol.weights import Floats

RELEVANCE_FEATURES = (
    "names_the_site",
    "query_coverage",
    "query_comes_early",
    "query_leads",
    "query_match",
    "typical_of_list",
    "informative",
    "title_length",
)
_LONG_TITLE = 80


def relevance_features(page: Page) -> Floats:
    """A row for each result, with the columns `RELEVANCE_FEATURES`."""
    weights = page.lexicon.weights[page.query_words]
    weights = weights / (weights.sum() + 1e-6)
    present, first = page.query_places.any(2), page.query_places.argmax(2)
    lengths = np.count_nonzero(page.result_words, axis=1, keepdims=True)
    vectors = page.result_vectors
    matches = np.array(
        [
            present @ weights,
            2 * (present / np.sqrt(1 + first)) @ weights,
            2 * (present * (1 - first / np.maximum(lengths, 1))) @ weights,
            2 * (vectors @ page.query_vector),
            2 * (vectors @ vectors.mean(0)),
            np.log1p(page.lexicon.weights[page.result_words].sum(1)),
            np.log1p([min(len(result.title), _LONG_TITLE) for result in page.search.results]),
        ]
    )
    return np.vstack([names_the_site(page), matches - matches.mean(1, keepdims=True)]).T


def names_the_site(page: Page) -> Floats:
    """Marks the engine's first result if the query spells out its site: a navigational query."""
    marks = np.zeros(len(page.addresses), np.float32)
    site, path = page.addresses[0]
    if page.search.first_rank == 0 and (path or "").count("/") <= 1:
        labels = site.replace("-", "").split(".")
        names = {*labels[:-1], "".join(labels), "".join(reversed(labels[:-1]))} - {""}
        query = page.search.query[:200]
        marks[0] = letters(query).removeprefix("www") in names or (
            not path and any(letters(word) in names for word in query.split())
        )
    return marks
