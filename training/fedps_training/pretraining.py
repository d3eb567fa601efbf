"""Starter weights, learned from simulated users."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from fedps_host.commands.output import progress
from fedps_host.personalizer import Personalizer
from fedps_host.ranking.example import CONTEXT, FEATURES, TEXT_SCORES, Example
from fedps_host.ranking.model import Model
from fedps_host.ranking.relevance_features import RELEVANCE_FEATURES
from fedps_host.ranking.topic_features import TOPIC_FEATURES
from fedps_protocol.weights import Floats, random_weights
from fedps_training.fitting import fit
from fedps_training.peps.layout import LAYOUT, unpack
from fedps_training.simulation import Habits, Web, simulate_user

ENTHUSIASTS = Habits(
    top_takers=0,
    patternless=0,
    interests=(1, 1),
    interest_days=(200, 2000),
    on_interest=(0.9, 1.0),
    ambiguous_queries=(0.4, 0.7),
    returning=(0.0, 0.1),
    hours_between_sittings=(3, 200),
)
"""New users with one interest, whose searches teach what an ambiguous word means to them."""

_EXAMPLES_PER_USER = 80
# What these say of the simulated engine's mistakes is no guide to a real engine's.
_LEFT_TO_REAL_DATA = [
    FEATURES.index(name)
    for name in (*RELEVANCE_FEATURES, "opened_and_relevant")
    if name != "names_the_site"
]
# Given more say, the text layers learn the corpus's quirks, and harm real lists.
_TEXT_MIX = {
    "global": 0.05,
    "personal": 0.15,
    "global_attended": 0.05,
    "personal_attended": 0.15,
    "intent": 0.2,
}
# Simulated tastes are tidier than real ones.
_TRUST_IN_TOPICS = 0.25
# Within a task every result resembles the last click, so the engine's order gets more say.
_CAUTION_IN_A_SITTING = 0.3
# A chosen prior: the wrong meaning on top costs a user more than the one click that the loss sees.
_SENSE_EMPHASIS = {"recent_sense": 0.8, "lasting_sense": 0.2}
# Simulated users repeat a query too seldom to teach this weight, which undoes early mistakes.
_REPEAT_RATE, _REPEAT_RATE_WEIGHT = FEATURES.index("opened_rate_for_query"), 3.0
_SHARED_WORDS = [
    FEATURES.index(f"{kind}_words") for kind in ("familiar", "frequent", "searched", "liked")
]


def simulate_examples(model: Model, web: Web, *, users: int, seed: int) -> list[Example]:
    rng = np.random.default_rng(seed)
    examples = []
    for user in progress(range(users), "Simulating users"):
        habits, longest = (ENTHUSIASTS, 30) if user % 3 == 0 else (Habits(), 150)
        searches = round(np.exp(rng.uniform(np.log(6), np.log(longest))))
        host = Personalizer(None, model)
        host.import_searches(simulate_user(web, habits, int(rng.integers(2**62)), searches))
        examples += [e for e in host.examples(limit=_EXAMPLES_PER_USER) if e.is_personal]
        host.database.close()
    return examples


def pretrain(model: Model, examples: Sequence[Example], *, seed: int) -> Floats:
    start = torch.from_numpy(random_weights(LAYOUT, np.random.default_rng(seed)))
    trainable = torch.ones_like(start, dtype=torch.bool)
    for name in ("feature_mix", "rank_slope", "rank_slope_by_context", "gates", "hidden_mix"):
        unpack(start)[name][:] = 0
    for name in ("feature_mix", "hidden_by_feature"):
        unpack(start)[name][_LEFT_TO_REAL_DATA] = 0
        unpack(trainable)[name][_LEFT_TO_REAL_DATA] = False
    unpack(start)["text_mix"][:] = torch.tensor([_TEXT_MIX[name] for name in TEXT_SCORES])
    unpack(trainable)["text_mix"][:] = False
    unpack(start)["feature_mix"][_REPEAT_RATE] = _REPEAT_RATE_WEIGHT
    unpack(trainable)["feature_mix"][_REPEAT_RATE] = False
    # Unlike the corpus, people search in two languages, which share meaning but no words.
    varied = [_without_shared_words(e) if i % 3 == 0 else e for i, e in enumerate(examples)]
    values = fit(model, start.numpy(), varied, seed=seed, trainable=trainable.numpy())
    mix = unpack(torch.from_numpy(values))["feature_mix"]
    for name in TOPIC_FEATURES:
        column = FEATURES.index(name)
        mix[column] = _TRUST_IN_TOPICS * mix[column] + _SENSE_EMPHASIS.get(name, 0)
    slopes = unpack(torch.from_numpy(values))["rank_slope_by_context"]
    slopes[CONTEXT.index("in_session")] += _CAUTION_IN_A_SITTING
    return values


def _without_shared_words(example: Example) -> Example:
    features = example.features.copy()
    features[:, _SHARED_WORDS] = 0
    return replace(example, features=features)
