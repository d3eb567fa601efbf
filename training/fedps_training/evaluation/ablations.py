"""PEPS with one part taken away, by blanking what that part reads or says."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fedps_host.ranking.click_features import PAGE_FEATURES, SITE_FEATURES
from fedps_host.ranking.example import CONTEXT, FEATURES, TEXT_SCORES, Example
from fedps_host.ranking.topic_features import TOPIC_FEATURES
from fedps_protocol.weights import Floats


@dataclass(frozen=True)
class Ablation:
    names: Collection[str]
    """The features, context and text scores that become zero."""
    offsets: bool = True

    def __call__(self, example: Example) -> Example:
        return replace(
            example,
            features=example.features * self._kept(FEATURES),
            context=example.context * self._kept(CONTEXT),
            text_trust=example.text_trust * self._kept(TEXT_SCORES),
            query_offsets=example.query_offsets * self.offsets,
            result_offsets=example.result_offsets * self.offsets,
        )

    def _kept(self, columns: Sequence[str]) -> Floats:
        return np.array([name not in self.names for name in columns], np.float32)


ABLATIONS = {
    "no personal vectors": Ablation(
        {*TOPIC_FEATURES, "follows_topics", "focus", "personal", "personal_attended"}, offsets=False
    ),
    "no attention": Ablation({"global_attended", "personal_attended"}),
    "no reformulation": Ablation({"intent"}),
    "no click features": Ablation(
        {*PAGE_FEATURES, *SITE_FEATURES, "returns", "rereads", "loyal_to_sites", "known_results"}
    ),
}
