"""A small step, for tests that need no server."""

import math

from msgspec.structs import replace

from fedps_protocol.weights import Tensor
from fedps_server.settings import Training
from fedps_server.training.recipe import plan_step

SIZE = 40
LAYOUT = (Tensor("all", (SIZE,), "mix"),)


def make_step(**fields):
    """Without noise, unless `fields` say otherwise."""
    step = plan_step(
        Training(epsilon=math.inf, clip=3.0, example_cap=100),
        LAYOUT,
        step_id=bytes(16),
        identity="0" * 64,
        weights=b"",
        population=10,
        cohort=10,
    )
    return replace(step, **fields)
