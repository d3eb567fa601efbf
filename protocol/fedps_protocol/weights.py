"""The shared weights: one flat vector, the layout that names its parts, and its file format."""

import hashlib
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from fedps_protocol.errors import FedpsError

Floats = NDArray[np.float32]

Group = Literal["mix", "features", "text", "words"]
"""What a step may train, smallest first: the linear mix of features and scores; the feature
network and kernel weights; attention and the GRU; the correction to the word table."""
GROUPS: tuple[Group, ...] = get_args(Group)

WEIGHTS_FORMAT = 1


class Tensor(msgspec.Struct, frozen=True):
    """One named part of the flat vector. A random start draws it from N(start, spread²)."""

    name: str
    shape: tuple[int, ...]
    group: Group
    start: float = 0.0
    spread: float = 0.0

    @property
    def size(self) -> int:
        return math.prod(self.shape)


Layout = Sequence[Tensor]


def group_mask(layout: Layout, groups: Collection[Group]) -> NDArray[np.bool_]:
    """Mark the entries of the flat vector that belong to `groups`."""
    return np.repeat([t.group in groups for t in layout], [t.size for t in layout])


# Quoted, because naming numpy.random loads it, which would slow every host's start.
def random_weights(layout: Layout, rng: "np.random.Generator") -> Floats:
    parts = [rng.normal(tensor.start, tensor.spread, tensor.size) for tensor in layout]
    return np.concatenate(parts).astype(np.float32)


@dataclass(frozen=True)
class Weights:
    """Values for the model named by `identity`. Version 0 is a model folder's own start."""

    identity: str
    version: int
    values: Floats


class _WeightsFile(msgspec.Struct):
    format: int
    identity: str
    version: int
    values: bytes
    sha256: bytes


def encode_weights(weights: Weights) -> bytes:
    values = weights.values.astype("<f4").tobytes()
    digest = hashlib.sha256(values).digest()
    return msgspec.msgpack.encode(
        _WeightsFile(WEIGHTS_FORMAT, weights.identity, weights.version, values, digest)
    )


def decode_weights(data: bytes, *, identity: str, layout: Layout) -> Weights:
    """Read weights, refusing any that are damaged, not finite or made for another model."""
    try:
        stored = msgspec.msgpack.decode(data, type=_WeightsFile)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise FedpsError(f"The weights are damaged: {error}", code="bad_weights") from error
    size = sum(tensor.size for tensor in layout)
    if stored.format != WEIGHTS_FORMAT:
        problem = f"have format {stored.format}, which this fedps cannot read; upgrade it"
    elif stored.identity != identity:
        problem = f"belong to model {stored.identity[:12]}, not {identity[:12]}"
    elif hashlib.sha256(stored.values).digest() != stored.sha256:
        problem = "are damaged: their checksum does not match"
    elif len(stored.values) != 4 * size:
        problem = f"hold {len(stored.values) // 4} values, not {size}"
    elif not np.isfinite(values := np.frombuffer(stored.values, "<f4")).all():
        problem = "are not all finite"
    else:
        return Weights(identity, stored.version, values)
    raise FedpsError(f"The weights {problem}.", code="bad_weights")
