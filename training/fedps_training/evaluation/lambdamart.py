"""LambdaMART on SLTB-style features, tuned and trained on the earlier half of the log."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import lightgbm
import numpy as np

from fedps_protocol.weights import Floats
from fedps_training.evaluation.baselines import Orders, by_score
from fedps_training.evaluation.replay import Replay, Turn
from fedps_training.evaluation.sltb import sltb_features

_FEWEST_SEARCHES = 20
_FOLDS = 3
_SEARCHED = {"num_leaves": (3, 7, 20), "min_data_in_leaf": (20, 100)}
_FIXED = {
    "objective": "lambdarank",
    "metric": "map",
    "eval_at": 500,
    "learning_rate": 0.05,
    "feature_fraction": 0.6,
    "max_bin": 63,
    "feature_pre_filter": False,
    "deterministic": True,
    "num_threads": 1,
    "seed": 0,
    "verbosity": -1,
}


def lambdamart(replay: Replay) -> Orders | None:
    """None if the earlier half holds too little to train on."""
    training = [turn for turn in replay.earlier if turn.example.target]
    if len(training) < _FEWEST_SEARCHES:
        return None
    features = sltb_features(replay.turns)
    data = _dataset(training, features)
    # A lower engine rank, the first feature, may never raise a score.
    fixed = _FIXED | {
        "monotone_constraints": [-1] + [0] * (features[training[0].index].shape[1] - 1)
    }
    trials = [
        _cross_validate(fixed | dict(zip(_SEARCHED, values, strict=True)), data)
        for values in product(*_SEARCHED.values())
    ]
    _, rounds, settings = max(trials, key=lambda trial: trial[0])
    booster = lightgbm.train(settings, data, rounds)
    return {
        turn.index: by_score(np.asarray(booster.predict(features[turn.index], num_threads=1)))
        for turn in replay.scored
    }


def _cross_validate(
    settings: dict[str, Any], data: lightgbm.Dataset
) -> tuple[float, int, dict[str, Any]]:
    stop = lightgbm.early_stopping(40, verbose=False)
    curves = lightgbm.cv(settings, data, 400, nfold=_FOLDS, stratified=False, callbacks=[stop])
    curve = np.asarray(next(values for name, values in curves.items() if name.endswith("-mean")))
    return float(curve[-1]), len(curve), settings


def _dataset(turns: Sequence[Turn], features: Mapping[int, Floats]) -> lightgbm.Dataset:
    labels = [turn.example.target.clicks for turn in turns if turn.example.target]
    return lightgbm.Dataset(
        np.vstack([features[turn.index] for turn in turns]),
        np.concatenate(labels),
        group=[len(clicks) for clicks in labels],
        free_raw_data=False,
    )
