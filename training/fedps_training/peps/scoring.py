"""PEPS: six scores, joined into a correction to the engine's order."""

import math

import torch
from torch import Tensor

from fedps_host.ranking.example import CONTEXT, FEATURES
from fedps_training.peps.layout import GATES, Named, unpack
from fedps_training.peps.text import (
    global_vectors,
    intent,
    knrm,
    representations,
    unit,
    word_cosines,
)


def score(inputs: Named) -> Tensor:
    """One score for each result, from the arrays of `graph_inputs.scoring_inputs`."""
    w = unpack(inputs["weights"])
    words = personal_intent_words(w, inputs)
    return score_with_intent(
        w, inputs, intent(w, words[:, None], inputs["intent_mask"][:, None])[0]
    )


def personal_intent_words(w: Named, inputs: Named) -> Tensor:
    return global_vectors(w, inputs["intent_words"]) + inputs["intent_offsets"]


def score_with_intent(w: Named, inputs: Named, query_intent: Tensor) -> Tensor:
    query_salience, salience = inputs["query_salience"], inputs["result_salience"]
    query = representations(
        w, inputs["query"][None], inputs["query_offsets"][None], query_salience[None]
    )
    results = representations(w, inputs["results"], inputs["result_offsets"], salience)
    cosines = torch.cat(list(map(word_cosines, query, results)))
    matches = knrm(w, cosines, query_salience, salience)
    pooled = unit((salience[:, None] @ (inputs["results"] + inputs["result_offsets"]))[:, 0])
    text = torch.cat([matches, query_intent[None] @ pooled.T])
    text_score = ((w["text_mix"] * inputs["text_trust"])[None] @ text)[0]
    return text_score + feature_score(w, inputs["features"], inputs["context"], inputs["ranks"])


def feature_score(w: Named, features: Tensor, context: Tensor, ranks: Tensor) -> Tensor:
    """The sixth score, with the engine's order as its base.

    The user's habits turn each feature up or down, and set how much the engine's order counts.
    Without evidence the features are alike for all results, so that order is what remains.
    """
    context = context[..., None, :]
    reads = torch.tensor([[float(name == read) for read, _ in GATES] for name in CONTEXT])
    turns = torch.tensor([[float(name in family) for name in FEATURES] for _, family in GATES])
    # Between 0 and 4, and 1 when nothing is known.
    gates = 4 * torch.sigmoid((context @ reads * w["gates"]) @ turns - math.log(3))
    hidden = features @ w["hidden_by_feature"] + context @ w["hidden_by_context"] + w["hidden_bias"]
    correction = (features * gates * w["feature_mix"]).sum(-1)
    correction = correction + (hidden.tanh() * w["hidden_mix"]).sum(-1)
    slope = torch.exp((context * w["rank_slope_by_context"]).sum(-1) + w["rank_slope"])
    return correction - slope * torch.log(1 + ranks)
