"""The shared weights by name, with the group each belongs to and its random start."""

import torch

from fedps_host.ranking.click_features import PAGE_FEATURES, SITE_FEATURES
from fedps_host.ranking.example import CONTEXT, FEATURES, TEXT_SCORES
from fedps_host.ranking.lexicon import DIMENSIONS
from fedps_host.ranking.topic_features import TOPIC_FEATURES
from fedps_protocol.weights import Tensor

KERNEL_MEANS = (1.0, 0.9, 0.7, 0.5, 0.3, 0.1, -0.1, -0.3, -0.5, -0.7, -0.9)
KERNEL_WIDTHS = (0.001, *[0.1] * 10)
HEADS = 2
HEAD_SIZE = 8
INTENT_SIZE = 32
_HIDDEN = 16
_CORRECTION_RANK = 8
_ATTENDED = HEADS * HEAD_SIZE

# Which context may turn each family of features up or down. Left free, a habit picks up chance
# links to unrelated features, which mislead for users unlike those trained on.
_SENSE_FEATURES = tuple(name for name in TOPIC_FEATURES if name.endswith("_sense"))
_FAMILIES = {
    tuple(name for name in PAGE_FEATURES if name.startswith("just_")): ("rereads",),
    tuple(name for name in PAGE_FEATURES if "just_" not in name): (
        "returns",
        "experience",
        "known_results",
    ),
    SITE_FEATURES: ("loyal_to_sites", "experience"),
    tuple(n for n in TOPIC_FEATURES if n not in _SENSE_FEATURES): (
        "follows_topics",
        "experience",
        "focus",
    ),
    _SENSE_FEATURES: ("ambiguity",),
}
GATES = tuple(
    (context, family)
    for family, contexts in _FAMILIES.items()
    for context in ("takes_top", *contexts)
)

LAYOUT = (
    Tensor("feature_mix", (len(FEATURES),), "mix", spread=0.05),
    Tensor("text_mix", (len(TEXT_SCORES),), "mix", spread=0.2),
    Tensor("rank_slope", (1,), "mix", spread=0.05),
    Tensor("rank_slope_by_context", (len(CONTEXT),), "mix", spread=0.05),
    Tensor("gates", (len(GATES),), "features", spread=0.02),
    Tensor("hidden_by_feature", (len(FEATURES), _HIDDEN), "features", spread=0.2),
    Tensor("hidden_by_context", (len(CONTEXT), _HIDDEN), "features", spread=0.2),
    Tensor("hidden_bias", (_HIDDEN,), "features", spread=0.2),
    Tensor("hidden_mix", (_HIDDEN,), "features", spread=0.02),
    Tensor("kernel_weights", (4, len(KERNEL_MEANS)), "features", spread=0.05),
    # The first axis of the attention weights is global, then personal.
    Tensor("attention_in", (2, DIMENSIONS, 3 * _ATTENDED), "text", spread=0.5),
    Tensor("attention_out", (2, _ATTENDED, DIMENSIONS), "text", spread=0.01),
    Tensor("gru_input", (DIMENSIONS, 3 * INTENT_SIZE), "text", spread=0.5),
    Tensor("gru_state", (INTENT_SIZE, 3 * INTENT_SIZE), "text", spread=0.1),
    Tensor("gru_bias", (3 * INTENT_SIZE,), "text"),
    Tensor("intent_out", (INTENT_SIZE, DIMENSIONS), "text", spread=0.1),
    Tensor("correction_in", (DIMENSIONS, _CORRECTION_RANK), "words", spread=0.3),
    Tensor("correction_out", (_CORRECTION_RANK, DIMENSIONS), "words", spread=0.003),
)

Named = dict[str, torch.Tensor]


def unpack(weights: torch.Tensor) -> Named:
    parts = torch.split(weights, [tensor.size for tensor in LAYOUT])
    return {t.name: part.view(t.shape) for t, part in zip(LAYOUT, parts, strict=True)}
