"""The one vector that a member contributes to a step, and how a sum of them is read."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fedps_protocol.grid import Grid, Residues
from fedps_protocol.messages import Step
from fedps_protocol.noise import RandomBytes
from fedps_protocol.weights import Floats, Layout

# How the vector's length of 1 is divided. The update gets most, since noise hurts it most.
_COUNT_PART = 0.25
_QUALITY_PART = 0.2
_UPDATE_PART = math.sqrt(1 - _COUNT_PART**2 - _QUALITY_PART**2)


@dataclass(frozen=True)
class Contribution:
    update: Floats
    """The change to each weight that the step trains."""
    examples: int
    quality: float
    """1 if the step's weights ranked this member's examples better than the engine, -1 if worse."""


@dataclass(frozen=True)
class Totals:
    """Sums over a step's survivors, each with the standard deviation of the noise on it."""

    members: int
    update: NDArray[np.float64]
    update_noise: float
    weight: float
    """Each member weighs its capped example count over the cap."""
    weight_noise: float
    quality: float
    quality_noise: float
    plausible: bool
    """Whether members who all clipped and noised as they should could have made this sum."""


def step_grid(step: Step, layout: Layout) -> Grid:
    trained = sum(tensor.size for tensor in layout if tensor.group in step.groups)
    return Grid.fitting(trained + 2, step.cohort, step.noise_multiplier)


def privatize(
    contribution: Contribution, step: Step, grid: Grid, random_bytes: RandomBytes
) -> Residues:
    """Weigh, clip and noise a contribution."""
    weight = min(contribution.examples, step.example_cap) / step.example_cap
    update = weight * contribution.update.astype(np.float64)
    if not np.isfinite(update).all():
        # Dropping out instead would tell the server something about the data.
        update = np.zeros_like(update)
    update *= _UPDATE_PART / max(step.clip, float(np.linalg.norm(update)))
    vector = np.append(update, [_COUNT_PART * weight, _QUALITY_PART * contribution.quality])
    return grid.add_noise(grid.clip_and_round(vector, random_bytes), random_bytes)


def read_totals(total: Residues, members: int, step: Step, grid: Grid) -> Totals:
    values, noise = grid.to_reals(total), grid.sum_deviation(members)
    longest = members + noise * (math.sqrt(grid.length) + 6)
    to_weights = step.clip / _UPDATE_PART
    return Totals(
        members=members,
        update=values[:-2] * to_weights,
        update_noise=noise * to_weights,
        weight=float(values[-2]) / _COUNT_PART,
        weight_noise=noise / _COUNT_PART,
        quality=float(values[-1]) / _QUALITY_PART,
        quality_noise=noise / _QUALITY_PART,
        plausible=bool(np.linalg.norm(values) <= longest * (1 + 1e-9)),
    )
