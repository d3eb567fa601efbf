"""LambdaRank on the clicks, and the reformulation loss beside it."""

import torch
from torch import Tensor

from fedps_training.peps.layout import Named, unpack
from fedps_training.peps.scoring import personal_intent_words, score_with_intent
from fedps_training.peps.text import global_vectors, intent

_REFORMULATION_WEIGHT = 0.05
_DISPLAY_EFFECT = 0.6
"""How much of a click's log-odds comes from the logarithm of the position shown."""


def loss(inputs: Named) -> Tensor:
    """The loss on one search, from the arrays of `graph_inputs.gradient_inputs`."""
    w = unpack(inputs["weights"])
    queries = [personal_intent_words(w, inputs), global_vectors(w, inputs["next_words"])]
    masks = [inputs["intent_mask"], inputs["next_mask"]]
    this_intent, next_intent = intent(w, torch.stack(queries, 1), torch.stack(masks, 1)).unbind()
    scores = score_with_intent(w, inputs, this_intent)
    # A result that was moved up draws clicks for that alone; the model must not take the credit.
    moved = torch.log((1 + inputs["ranks"]) / (1 + inputs["positions"]))
    ranking = lambda_rank(scores + _DISPLAY_EFFECT * moved, inputs["clicks"], inputs["shown"])
    # Without a next query its intent is zero, and this term is constant.
    disagreement = inputs["next_mask"][0] - (this_intent * next_intent.detach()).sum()
    return ranking + _REFORMULATION_WEIGHT * disagreement


def lambda_rank(scores: Tensor, clicks: Tensor, shown: Tensor) -> Tensor:
    """The logistic loss of each (clicked, unclicked) pair, weighted by its swap's effect on DCG."""
    gaps = scores[..., :, None] - scores[..., None, :]
    # Ranks are soft, so that ties, as at a random start, still give each pair a weight.
    ranks = (torch.sigmoid(-20 * gaps.detach()) * shown[..., None, :]).sum(-1) + 0.5
    discounts = 1 / torch.log2(1 + ranks)
    swap = (discounts[..., :, None] - discounts[..., None, :]).abs() + 0.05
    pairs = clicks[..., :, None] * ((1 - clicks) * shown)[..., None, :]
    misordered = -torch.nn.functional.logsigmoid(gaps)
    return (pairs * swap * misordered).sum((-1, -2)) / clicks.sum(-1).clamp(min=1).sqrt()
