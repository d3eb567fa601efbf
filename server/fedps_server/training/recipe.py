"""A step's parameters, chosen from the settings and the public size of the federation."""

import hashlib
import math

import msgspec

from fedps_protocol import accountant
from fedps_protocol.cohort import SMALLEST_SHARING_COHORT, noise_sharers
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import Data, Step
from fedps_protocol.weights import GROUPS, Group, Layout
from fedps_server.settings import Training

_LARGEST_DEFAULT_COHORT = 500
_STEPS_PER_ROUND = 6
_EVIDENCE_PER_WEIGHT = 50


def cohort_size(training: Training, population: int) -> int:
    """Noise on the mean falls with the cohort's size, so take the largest that leaves steps."""
    share = math.ceil(population / _STEPS_PER_ROUND)
    return training.cohort or min(max(share, SMALLEST_SHARING_COHORT), _LARGEST_DEFAULT_COHORT)


def updates_only(training: Training) -> bool:
    return training.schedule == "periodic" and training.periodic_mode == "update"


def rounds(training: Training) -> int:
    return 1 if updates_only(training) else training.rounds


def data(training: Training) -> Data:
    return "new" if training.schedule == "online" or updates_only(training) else "all"


def period_days(training: Training) -> float:
    window = accountant.WINDOW_DAYS
    return training.period_days or (window / training.uploads if updates_only(training) else window)


def noise_multiplier(training: Training) -> float:
    """Enough noise that all the uploads a schedule asks of a client in 90 days fit its budget."""
    if math.isinf(training.epsilon):
        return 0.0
    uploads = training.uploads if training.schedule == "online" else rounds(training)
    if training.schedule == "periodic":
        uploads *= math.ceil(accountant.WINDOW_DAYS / period_days(training))
    multiplier = accountant.noise_multiplier(training.epsilon, uploads)
    if multiplier > 50:
        raise FedpsError(
            f"The schedule asks for {uploads} uploads in {accountant.WINDOW_DAYS} days, which "
            f"ε = {training.epsilon:g} cannot cover. Use fewer rounds or a longer period.",
            code="bad_settings",
        )
    return multiplier


def trained_groups(
    training: Training, layout: Layout, population: int, cohort: int
) -> tuple[Group, ...]:
    """The most groups whose signal can outweigh their noise over a client's whole budget."""
    if training.groups:
        return tuple(group for group in GROUPS if group in training.groups)
    if math.isinf(training.epsilon):
        return GROUPS
    affordable = population * noise_sharers(cohort) / _EVIDENCE_PER_WEIGHT
    for count in range(len(GROUPS), 1, -1):
        if sum(tensor.size for tensor in layout if tensor.group in GROUPS[:count]) <= affordable:
            return GROUPS[:count]
    return GROUPS[:1]


def plan_step(
    training: Training,
    layout: Layout,
    *,
    step_id: bytes,
    identity: str,
    weights: bytes,
    population: int,
    cohort: int,
) -> Step:
    noise = noise_multiplier(training)
    step = Step(
        id=step_id,
        identity=identity,
        weights_sha256=hashlib.sha256(weights).hexdigest(),
        cohort=cohort,
        neighbours=training.neighbours,
        groups=trained_groups(training, layout, population, cohort),
        data=data(training),
        epochs=training.epochs,
        batch_size=training.batch_size,
        learning_rate=training.learning_rate,
        # Tight bounds only pay where noise is sized by them.
        example_cap=training.example_cap or (10 if noise else 100),
        clip=training.clip or (0.3 if noise else 3.0),
        noise_multiplier=noise,
        deadline_seconds=training.deadline_seconds,
    )
    # Members digest the step as they decode it, with 1 read as 1.0.
    return msgspec.msgpack.decode(msgspec.msgpack.encode(step), type=Step)
