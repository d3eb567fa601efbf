"""Whether to apply for a step, and what to contribute to it. A simulation runs this too."""

from collections.abc import Sequence

import numpy as np

from fedps_host.federation.adoption import precisions
from fedps_host.federation.ledger import Ledger
from fedps_host.ranking.example import Example
from fedps_host.ranking.model import Model
from fedps_host.ranking.training import train
from fedps_protocol.contribution import Contribution
from fedps_protocol.messages import Step, Terms
from fedps_protocol.weights import Floats, group_mask

MOST_EXAMPLES = 200
"""A step trains on the latest examples, up to this many."""
_QUALITY_EXAMPLES = 20


def reason_to_stay_out(
    terms: Terms, examples: int, ledger: Ledger, *, budget: float, paced: bool, now: float
) -> str | None:
    """A `paced` client spreads its uploads over the window, unless a round is waiting for it."""
    if not ledger.affords(terms.noise_multiplier, terms.uploads, budget, now):
        return f"Taking part would exceed the privacy budget of ε = {budget:g} in 90 days."
    if examples < (needed := min(terms.min_examples, MOST_EXAMPLES)):
        kind = "new searches" if terms.data == "new" else "searches"
        return f"Taking part needs {needed} {kind} with a click, and there are {examples}."
    if paced and terms.data == "new" and not terms.in_round and not ledger.is_rested(budget, now):
        return "Gathering more searches, so that the privacy budget lasts."
    return None


def contribute(
    model: Model, values: Floats, examples: Sequence[Example], step: Step, rng: np.random.Generator
) -> Contribution:
    trainable = group_mask(model.manifest.layout, step.groups)
    recent = examples[-_QUALITY_EXAMPLES:]
    with np.errstate(all="ignore"):
        gain = np.sum(precisions(model, values, recent) - precisions(model, None, recent))
        trained = train(
            model,
            values,
            examples,
            epochs=step.epochs,
            batch_size=step.batch_size,
            learning_rate=step.learning_rate,
            trainable=trainable,
            rng=rng,
        )
        return Contribution((trained - values)[trainable], len(examples), float(np.sign(gain)))
