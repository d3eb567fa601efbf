"""A log-keeper who has labelled examples of the generator's output, and learns from them."""

from typing import NamedTuple

import numpy as np
from lightgbm import LGBMClassifier
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_union

from fedps_host.ranking.lexicon import unit
from fedps_protocol.weights import Floats
from fedps_training.decoys.clues import shape_clues, structure_clues, timing_clues
from fedps_training.decoys.traffic import Indexes, Traffic

FOLDS = 5
_SUBJECT_CLUSTERS = 10

Scores = NDArray[np.float64]
"""By burst and query: how real it looks to a model that never saw its fold."""


class Attack(NamedTuple):
    text: Scores
    structure: Scores
    timing: Scores
    together: Scores


def folds_by_person(traffic: Traffic) -> Indexes:
    return np.unique(traffic.person, return_inverse=True)[1] % FOLDS


def folds_by_subject(traffic: Traffic) -> Indexes:
    """Keeps like sittings in one fold, for logs in which everyone was set the same tasks."""
    sitting = np.unique([burst.sitting for burst in traffic.bursts], return_inverse=True)[1]
    sums = np.zeros((sitting.max() + 1, traffic.vectors.shape[-1]), np.float32)
    np.add.at(sums, sitting, traffic.vectors[traffic.is_real])
    clusters = KMeans(min(_SUBJECT_CLUSTERS, len(sums)), n_init=5, random_state=0)
    return np.asarray(clusters.fit_predict(unit(sums))[sitting] % FOLDS)


class Attacker:
    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        tokenizer = traffic.lexicon.tokenizer
        self._ngrams = make_union(
            TfidfVectorizer(
                tokenizer=lambda text: [str(row) for row in tokenizer.encode(text, 50)],
                token_pattern=None,
                ngram_range=(1, 2),
            ),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), min_df=2, sublinear_tf=True),
        ).fit_transform(traffic.texts)
        self._shape = shape_clues(traffic)
        self._structure = structure_clues(traffic)
        self._timing = timing_clues(traffic)

    def attack(self, folds: Indexes) -> Attack:
        wording = self._cross_validate(
            LogisticRegression(C=10, solver="liblinear"), self._ngrams, folds
        )
        text = np.dstack([wording, self._shape])
        together = np.dstack([text, self._structure, self._timing])
        return Attack(
            *(
                self._weigh(clues, folds)
                for clues in (text, self._structure, self._timing, together)
            )
        )

    def _weigh(self, clues: Floats, folds: Indexes) -> Scores:
        against_burst = clues - clues.mean(axis=1, keepdims=True)
        rows = np.dstack([clues, against_burst]).reshape(len(self._traffic.texts), -1)
        trees = LGBMClassifier(n_estimators=100, num_leaves=15, n_jobs=1, verbose=-1)
        return self._cross_validate(trees, rows, folds)

    def _cross_validate(
        self, model: LogisticRegression | LGBMClassifier, rows: Floats, folds: Indexes
    ) -> Scores:
        labels = self._traffic.is_real.ravel()
        fold_of_row = np.repeat(folds, self._traffic.shape[1])
        scores = np.zeros(len(labels))
        for fold in np.unique(folds):
            held_out = fold_of_row == fold
            model.fit(rows[~held_out], labels[~held_out])
            scores[held_out] = np.asarray(model.predict_proba(rows[held_out]))[:, 1]
        return scores.reshape(self._traffic.shape)
