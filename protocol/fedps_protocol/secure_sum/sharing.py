"""Shamir sharing of 32-byte secrets."""

import math
import secrets
from collections.abc import Mapping
from functools import lru_cache

import shamirs

PRIME = 2**255 - 19


def new_secret() -> bytes:
    return _to_bytes(secrets.randbelow(PRIME))


def split(secret: bytes, count: int, threshold: int) -> list[bytes]:
    """Make the shares numbered 1 to `count`."""
    if count == 1:
        return [secret]
    shares = shamirs.shares(int.from_bytes(secret), count, modulus=PRIME, threshold=threshold)
    return [_to_bytes(share.value) for share in shares]


def combine(shares: Mapping[int, bytes]) -> bytes:
    """Rebuild a secret from shares keyed by their numbers.

    `shamirs.interpolate` gives the same, but pays a modular power for every pair of shares.
    """
    terms = zip(_lagrange_weights(tuple(shares)), shares.values(), strict=True)
    return _to_bytes(sum(weight * int.from_bytes(share) for weight, share in terms) % PRIME)


@lru_cache(maxsize=8)
def _lagrange_weights(numbers: tuple[int, ...]) -> list[int]:
    product = math.prod(numbers)
    return [
        product // x * pow(math.prod(other - x for other in numbers if other != x), -1, PRIME)
        for x in numbers
    ]


def _to_bytes(value: int) -> bytes:
    return value.to_bytes(32)
