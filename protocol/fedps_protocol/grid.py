"""The integers that a step's vectors travel as: scale, noise, width and packing."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fedps_protocol.cohort import noise_sharers
from fedps_protocol.messages import violation
from fedps_protocol.noise import TAIL_DEVIATIONS, RandomBytes, discrete_gaussian

Residues = NDArray[np.uint16] | NDArray[np.uint32]
"""Values modulo the grid's range. numpy's wrap-around does the arithmetic."""

_FINEST_SCALE = 2**14
_COARSEST_SCALE = 256
# From here up, a sum of discrete Gaussians is one to within 1e-60 (Kairouz et al., 2021).
_LEAST_DEVIATION = 4.0


@dataclass(frozen=True)
class Grid:
    length: int
    width: int
    """Bytes per value."""
    scale: int
    """The integer length of a vector at the clipping bound."""
    deviation: float
    """Of the noise that each member adds to each integer."""

    @classmethod
    def fitting(cls, length: int, cohort: int, noise_multiplier: float) -> "Grid":
        """The narrowest grid on which the cohort's sum cannot overflow and rounding is slight."""
        share = noise_multiplier / math.sqrt(noise_sharers(cohort))
        reach = cohort + TAIL_DEVIATIONS * share * math.sqrt(cohort)
        slack = TAIL_DEVIATIONS * _LEAST_DEVIATION * math.sqrt(cohort)
        narrow, wide = (int((2 ** (8 * width - 1) - 1 - slack) / reach) for width in (2, 3))
        if share and narrow >= max(_COARSEST_SCALE, math.sqrt(length)):
            width, scale = 2, narrow
        else:
            width, scale = 3, wide
        scale = min(scale, _FINEST_SCALE)
        return cls(length, width, scale, max(share * scale, _LEAST_DEVIATION) if share else 0.0)

    @property
    def packed_bytes(self) -> int:
        return self.length * self.width

    def zeros(self) -> Residues:
        if self.width == 2:
            return np.zeros(self.length, np.uint16)
        return np.zeros(self.length, np.uint32)

    def clip_and_round(
        self, vector: NDArray[np.float64], random_bytes: RandomBytes
    ) -> NDArray[np.int64]:
        """Round without bias to integers whose length, checked exactly, is at most `scale`."""
        scaled = vector * (self.scale / max(1.0, float(np.linalg.norm(vector))))
        dither = np.frombuffer(random_bytes(2 * self.length), "<u2") / 2**16
        while True:
            integers: NDArray[np.int64] = np.floor(scaled + dither).astype(np.int64)
            if int(integers @ integers) <= self.scale**2:
                return integers
            scaled *= 0.99

    def add_noise(self, integers: NDArray[np.int64], random_bytes: RandomBytes) -> Residues:
        residues = self.zeros()
        residues[:] = integers + discrete_gaussian(self.deviation, self.length, random_bytes)
        return residues

    def pack(self, residues: Residues) -> bytes:
        octets = residues.astype("<u4").view(np.uint8).reshape(-1, 4)
        return octets[:, : self.width].tobytes()

    def unpack(self, packed: bytes) -> Residues:
        if len(packed) != self.packed_bytes:
            raise violation(f"an upload has {len(packed)} bytes, not {self.packed_bytes}")
        if self.width == 2:
            return np.frombuffer(packed, "<u2")
        # Each value picks up a byte of the next, which lies above the modulus and never counts.
        return np.ndarray((self.length,), "<u4", packed + b"\0", strides=(3,))

    def to_reals(self, total: Residues) -> NDArray[np.float64]:
        """Read a sum, in units of the clipping bound."""
        half = 2 ** (8 * self.width - 1)
        signed: NDArray[np.int64] = ((total.astype(np.int64) + half) & (2 * half - 1)) - half
        return signed / self.scale

    def sum_deviation(self, members: int) -> float:
        """Of the noise on each value of `to_reals`."""
        return self.deviation * math.sqrt(members) / self.scale
