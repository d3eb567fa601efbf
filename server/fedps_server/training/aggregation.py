"""From a step's noised sum to new weights."""

import numpy as np
from numpy.typing import NDArray

from fedps_protocol.contribution import Totals
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import Step
from fedps_protocol.weights import Floats, Layout, group_mask
from fedps_server.settings import Training

_USUAL_WEIGHT, _USUAL_WEIGHT_SPREAD = 0.8, 0.2
_RATE_UNDER_NOISE = 3.0
_MOST_AGREEMENT = 0.6
"""Members' updates never all point one way: their mean is at most this share of the clip."""


def apply_totals(
    values: Floats, totals: Totals, step: Step, layout: Layout, training: Training
) -> Floats:
    """Add the weighted mean update, scaled by how much of it is signal, and capped."""
    weight = _total_weight(totals)
    if not totals.plausible or weight <= 0:
        raise FedpsError(
            "The step was rejected: members who follow the protocol cannot have made its sum.",
            code="implausible_sum",
        )
    trained = group_mask(layout, step.groups)
    # A budget allows few steps, of tightly clipped updates, so each has to go further.
    rate = training.server_rate or (_RATE_UNDER_NOISE if step.noise_multiplier else 1.0)
    change = totals.update * (rate / weight)
    if totals.update_noise:
        longest = _MOST_AGREEMENT * totals.members * step.clip
        for group in step.groups:
            part = group_mask(layout, [group])[trained]
            change[part] *= _signal_share(totals.update[part], totals.update_noise, longest)
    change *= training.max_step / max(training.max_step, float(np.linalg.norm(change)))
    updated = values.copy()
    updated[trained] += change
    return updated


def _total_weight(totals: Totals) -> float:
    """The members' summed weight, drawn toward a usual one as far as noise leaves it in doubt."""
    if not totals.weight_noise:
        return totals.weight
    usual, spread = _USUAL_WEIGHT * totals.members, _USUAL_WEIGHT_SPREAD * totals.members
    trust = spread**2 / (spread**2 + totals.weight_noise**2)
    return max(usual + trust * (totals.weight - usual), 0.1 * totals.members)


def _signal_share(noised: NDArray[np.float64], deviation: float, longest_signal: float) -> float:
    """James-Stein shrinkage. What looks like more signal than members can send is noise."""
    energy, noise_energy = float(noised @ noised), deviation**2 * len(noised)
    signal_energy = min(energy - noise_energy, longest_signal**2)
    return signal_energy / (signal_energy + noise_energy) if signal_energy > 0 else 0.0
