"""From a step's noised sum to new weights."""

import math

import numpy as np
from numpy.typing import NDArray

from fedps_protocol.contribution import Totals
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import Step
from fedps_protocol.weights import Floats, Layout, group_mask
from fedps_server.settings import Training

_USUAL_WEIGHT, _USUAL_WEIGHT_SPREAD = 0.8, 0.2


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
    change = totals.update * (training.server_rate / weight)
    if totals.update_noise:
        for group in step.groups:
            part = group_mask(layout, [group])[trained]
            change[part] *= _signal_share(totals.update[part], totals.update_noise)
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


def _signal_share(noised: NDArray[np.float64], deviation: float) -> float:
    """James-Stein shrinkage, with a margin so that noise alone seldom moves the weights."""
    noise_energy = deviation**2 * (len(noised) + math.sqrt(2 * len(noised)))
    energy = float(noised @ noised)
    return 1 - noise_energy / energy if energy > noise_energy else 0.0
